#pragma once

#include "ci/target.hpp"
#include "engine/rule.hpp"

namespace gatehouse::ci {

/// A target and the policy that it is checked against.
struct Run {
  /// `given_policy` replaces the one in the target's `policy_commit`. Throws UsageError if that one is needed
  /// and is not valid.
  Run(Target resolved_target, std::optional<Policy> given_policy);

  /// Whether the change's own policy adds the gate with this id.
  bool adds_gate(const std::string& id) const;
  /// Runs the rules and gates, and checks what the change does to the policy.
  Report execute(Context context) const;

  Target target;
  Policy policy;
  /// Why the base's policy does not load, if the change repairs it.
  std::string repaired_error;
};

}  // namespace gatehouse::ci
