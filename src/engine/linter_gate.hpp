#pragma once

#include "engine/gate_run.hpp"
#include "engine/linter_report.hpp"

namespace gatehouse {

/// Runs a gate with `findings` as run_gate does, and collects what it reports.
GateRun run_linter(const Gate& gate, const Snapshot& snapshot, const Environment& environment,
                   const fs::path& log, const Context& context, const git::Tree& tree);

}  // namespace gatehouse
