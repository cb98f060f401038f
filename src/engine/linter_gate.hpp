#pragma once

#include "engine/gate_run.hpp"
#include "engine/linter_report.hpp"

namespace gatehouse {

/// Runs a gate with `findings` as run_gate does, on `sources`, and collects what it reports.
GateRun run_linter(const Gate& gate, const Snapshot& snapshot, Environment environment, const fs::path& log,
                   const Context& context, const Strings& sources, const git::Tree& tree);

}  // namespace gatehouse
