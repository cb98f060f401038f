#pragma once

#include "gates/command.hpp"
#include "policy/policy.hpp"

namespace gatehouse {

/// Runs the job for each round. If the gate measures the base, it also runs there, and the two take turns.
GateRun run_benchmark(const GateJob& head, const Change& change, const Policy& policy);

}  // namespace gatehouse
