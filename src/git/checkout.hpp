#pragma once

#include "git/tree.hpp"

namespace gatehouse::git {

/// Whether an update keeps the files that are not in the commit.
enum class Keep { nothing, untracked };

/// What an update does with a submodule whose clone lacks the commit.
enum class StaleSubmodule { blocks, left_empty };

/// Makes `folder` a checkout of `commit` that uses the objects of `source` without being registered as its
/// worktree. Files that are up to date are not touched. Returns the submodules that stay empty because the
/// user has not fetched them.
Strings update_checkout(const Repository& source, const Oid& commit, const fs::path& folder, Keep keep,
                        StaleSubmodule stale);

/// The branch that the user has checked out; empty if HEAD is detached.
std::string current_branch(const Repository& repository);

/// Opens such a checkout. Throws Blocked.
Repository open_checkout(const fs::path& folder);
/// Changes nothing else, so that the difference to `commit` looks staged, until the next update. Without
/// a `branch`, HEAD is detached.
void move_head_of_checkout(const fs::path& folder, const Oid& commit, const std::string& branch);
/// Whether a file of `commit` has been written to, or a file that git does not ignore has been added.
bool is_checkout_touched(const Repository& checkout, const Oid& commit);

/// The files and whole folders that git ignores in such a checkout and its submodules.
Strings ignored_in_checkout(const fs::path& folder);

/// The object ids that `git add` would give these files of such a checkout. Nothing is stored.
Oids hash_in_checkout(const Repository& source, const fs::path& folder, const Strings& paths);

/// Keeps `path` out of `git status` in such a checkout, until its next update.
void exclude_in_checkout(const fs::path& folder, const std::string& path);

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
