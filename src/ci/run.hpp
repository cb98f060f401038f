#pragma once

#include "ci/target.hpp"
#include "engine/rule.hpp"

namespace gatehouse::ci {

/// A docket with the policy that it is judged by.
class Run {
 public:
  /// `given` takes the place of the policy of the docket's authority. Throws UsageError if that is needed and
  /// not valid.
  Run(Target target, std::optional<Policy> given);

  const Target& target() const { return target_; }
  const Policy& policy() const { return policy_; }
  std::optional<PullRequestInfo>& pull_request() { return target_.change.pull_request; }
  /// The ids of the gates that only the change's own policy has.
  Strings future_gates() const;

  /// Runs the rules and gates, and judges what the change does to the policy.
  Report run(Context context) const;

 private:
  Target target_;
  Policy policy_;
  std::vector<Finding> remarks_;
};

}  // namespace gatehouse::ci
