#pragma once

#include "gates/command.hpp"
#include "gates/lint/linter_report.hpp"

namespace gatehouse {

/// Runs a gate with `findings` as run_gate does, and collects what it reports.
GateRun run_linter(const GateJob& job);

}  // namespace gatehouse
