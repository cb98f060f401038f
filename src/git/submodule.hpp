#pragma once

#include "git/tree.hpp"

namespace gatehouse::git {

struct SubmoduleClone {
  /// Nothing unless the user has a clone with the commit.
  std::optional<Repository> repository;
  /// There is a clone, but it lacks the commit.
  bool is_stale = false;
};

/// Finds the objects of a submodule of `tree`. `user_root` is where the user has `source` checked out.
SubmoduleClone find_clone(const Repository& source, const fs::path& user_root, const Tree& tree,
                          const Entry& submodule);

}  // namespace gatehouse::git
