#pragma once

// Where a branch forked from the one that its pull request targets.

#include "git/repository.hpp"

namespace gatehouse::git {

struct ForkPoint {
  Oid commit;
  /// The branch that it forked from, such as "origin/main".
  std::string from;
  /// False for a push that opens no pull request. `commit` is then just the last published commit.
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

/// The same, but it also throws if a shallow clone could make the range `base..head` wrong.
Oid require_complete_range(const Repository& repository, const Oid& base, const Oid& head);

}  // namespace gatehouse::git
