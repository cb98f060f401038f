#pragma once

// The gates of a stage, and what a ledger keeps of their results.

#include "checks/workflow/work.hpp"
#include "engine/rule.hpp"

namespace gatehouse::workflow {

/// Runs those of the work's present stage, and the lasting ones, on all of `change`.
Report run_gates_of(const Work& work, const Change& change, const Policy& policy, const Context& context);

/// The same for the last stage that has any, as a review may follow it.
Report run_final_gates_of(const Work& work, const Change& change, const Policy& policy,
                          const Context& context);
std::vector<GateOutcome> outcomes_in(const Report& report, const Work& work);

}  // namespace gatehouse::workflow
