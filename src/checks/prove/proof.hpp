#pragma once

#include "checks/prove/reversal.hpp"
#include "engine/rule.hpp"

namespace gatehouse::prove {

/// Runs the change's tests with its fix and without. `settings` are those of the rule `prove`. The result is
/// not settled, unless it is skipped.
Result prove_fix(const Change& change, const Reversal& reversal, const Policy& policy, const Node& settings,
                 const Context& context);

}  // namespace gatehouse::prove
