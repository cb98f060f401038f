#pragma once

// Runs the gates of a task's stage. `change` must be a whole tree.

#include "checks/workflow/task.hpp"
#include "engine/rule.hpp"

namespace gatehouse::workflow {

/// Runs the gates of the current stage, and adds what the ledger keeps of their results to `submission`.
Report run_stage_gates(const Task& task, const Change& change, const Policy& policy, const Context& context,
                       Event& submission);

/// Runs the gates of the last stage that has any.
Report run_final_gates(const Task& task, const Change& change, const Policy& policy, const Context& context);

/// Whether the gate ran and found a problem, as opposed to passing or not running.
inline bool has_failed(const Result& gate) {
  return gate.status == Status::fail || gate.status == Status::warn;
}

}  // namespace gatehouse::workflow
