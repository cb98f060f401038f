#pragma once

#include "ci/target.hpp"
#include "model/result.hpp"
#include "policy/policy.hpp"

namespace gatehouse::ci {

/// The result `policy`: whether what the change does to the policy and the baseline is valid, and what it
/// will mean once merged. `in_force` is what the change is judged by.
Result judge_amendments(const Target& target, const Policy& in_force);

/// Whether it leaves a valid policy, and touches no file but that policy's and the baseline.
bool only_amends(const Target& target);

/// A note if a gate has failed, and the policy has changed since the branch started.
std::optional<Finding> note_on_late_policy(const Target& target, const Policy& in_force,
                                           const Report& report);

}  // namespace gatehouse::ci
