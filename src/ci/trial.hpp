#pragma once

#include "ci/docket.hpp"
#include "engine/rule.hpp"

namespace gatehouse::ci {

/// A docket with the policy that it is judged by.
class Trial {
 public:
  /// `given` takes the place of the policy of the docket's authority. Throws UsageError if that is needed and
  /// not valid.
  Trial(Docket docket, std::optional<Policy> given);

  const Docket& docket() const { return docket_; }
  const Policy& policy() const { return policy_; }
  std::optional<PullRequestInfo>& pull_request() { return docket_.change.pull_request; }
  /// The ids of the gates that only the change's own policy has.
  Strings future_gates() const;

  /// Runs the rules and gates, and judges what the change does to the policy.
  Report run(Context context) const;

 private:
  Docket docket_;
  Policy policy_;
  std::vector<Finding> remarks_;
};

}  // namespace gatehouse::ci
