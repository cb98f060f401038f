#pragma once

// What a change's edits to the policy and the baseline will mean once it is merged.

#include "ci/target.hpp"
#include "model/result.hpp"
#include "policy/policy.hpp"

namespace gatehouse::ci {

/// `policy/weakened` if a check is turned off or lowered, `policy/changed` for any other difference, or
/// nothing.
std::optional<Finding> compare_policies(const Policy& before, const Policy& after);

/// Validates and describes the edits since the target's merge base, which it must have. `in_force` is the
/// policy that the change is checked against.
std::vector<Finding> check_policy_changes(const Target& target, const Policy& in_force);

/// Whether the change leaves a valid policy, and touches nothing but that policy's files and the baseline.
bool changes_only_policy(const Target& target);

/// Nothing if the commit's policy does not load.
std::optional<Policy> valid_policy_at(const git::Repository& repository, const git::Oid& commit);

/// A note if a gate failed that the base has added or changed since the target's merge base.
std::optional<Finding> explain_newer_gate(const Target& target, const Policy& in_force, const Report& report);

}  // namespace gatehouse::ci
