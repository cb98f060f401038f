#pragma once

// Where a branch left the one that its pull request goes into.

#include "base/error.hpp"
#include "git/repository.hpp"

namespace gatehouse::git {

struct ForkPoint {
  Oid commit;
  /// The branch that was left, as a person would name it.
  std::string from;
  /// False at a push that opens no pull request, where this is only the end of what has been published.
  bool is_pull_request = true;
};

/// Two commits have no history in common.
struct UnrelatedHistories : Blocked {
  using Blocked::Blocked;
};

/// The command that gives a shallow clone every branch with all its history.
std::string unshallow_command(const Repository& repository);

/// The merge base. Throws Blocked if there is none, or if a shallow clone may be hiding a later one.
Oid require_merge_base(const Repository& repository, const Oid& base, const Oid& head);

/// The same, and it also throws unless the clone shows just which commits `head` has and `base` has not.
Oid require_whole_range(const Repository& repository, const Oid& base, const Oid& head);

}  // namespace gatehouse::git
