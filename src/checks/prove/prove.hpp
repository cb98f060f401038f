#pragma once

#include "checks/prove/split_change.hpp"
#include "engine/rule.hpp"

namespace gatehouse::prove {

/// Runs the tests of a change with its fix and without. The status of the result is set only if it is
/// skipped. Throws Blocked if nothing says how to run the tests.
Result prove_fix(const Change& change, const SplitChange& files, const Policy& policy,
                 const ProveSettings& settings, const Context& context);

}  // namespace gatehouse::prove
