#pragma once

#include "engine/cache.hpp"
#include "git/branches.hpp"

namespace gatehouse {

/// What the remote of a push has already.
struct RemoteBranches {
  /// What git says that the remote has under a branch that is pushed.
  struct Reported {
    git::Oid tip;
    /// False for a new branch, and for a tip that this repository lacks.
    bool is_known = false;
  };

  std::string remote;
  std::string url;
  std::map<std::string, Reported> reported{};

  /// The tips that this repository has too, by branch. They come from the remote-tracking branches, unless
  /// those may describe another place, as after `git remote set-url`; then the remote is asked. `cache` may
  /// be null.
  std::map<std::string, git::Oid> find(const git::Repository& repository, const git::Branches& branches,
                                       const Cache* cache) const;
};

}  // namespace gatehouse
