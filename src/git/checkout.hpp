#pragma once

#include "git/repository.hpp"

namespace gatehouse::git {

/// Which files that the commit lacks survive an update.
enum class Keep { nothing, untracked };

/// What becomes of a submodule whose clone lacks the commit.
enum class StaleSubmodule { blocks, left_empty };

/// Makes `folder` a checkout of `commit` that borrows the objects of `source` and is unknown to it. Files
/// that are already right are left alone. Returns the submodules that stay empty because the user has not
/// fetched them.
Strings update_checkout(const Repository& source, const Oid& commit, const fs::path& folder, Keep keep,
                        StaleSubmodule stale);

/// The files and whole folders that git ignores in such a checkout and its submodules.
Strings ignored_in_checkout(const fs::path& folder);

/// The names that `git add` would give these files of such a checkout. Nothing is stored.
Oids hash_in_checkout(const Repository& source, const fs::path& folder, const Strings& paths);

/// Keeps `path` out of `git status` in such a checkout, until its next update.
void hide_in_checkout(const fs::path& folder, const std::string& path);

}  // namespace gatehouse::git
