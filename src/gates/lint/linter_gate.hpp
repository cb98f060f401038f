#pragma once

#include "gates/command.hpp"
#include "policy/policy.hpp"

namespace gatehouse {

/// Runs a gate that has `findings`, and reads the linter's report.
GateRun run_linter(const GateJob& job);

/// Removes the findings that the baseline accepts. The hint of the others names the command that accepts
/// them, followed by `baseline_options`.
void accept_old_findings(Result& result, const Change& change, const Policy& policy, const Context& context,
                         std::string_view baseline_options = {});

}  // namespace gatehouse
