#pragma once

#include "git/config.hpp"

namespace gatehouse::setup {

// Installing through core.hooksPath. The folder that was in force before is never written to: it may be
// tracked, or shared by other repositories. The new folder passes every hook on to it.

/// Points core.hooksPath at a folder inside the git folder.
Strings wire_private_folder(const git::Repository& worktree, const git::ConfigFile& config,
                            const fs::path& programs);

/// Throws UsageError if `folder` cannot take the scripts without harm.
void require_usable(const git::Repository& repository, const fs::path& folder);

/// Points core.hooksPath at `folder` of the working tree. Its scripts hold nothing of this machine.
Strings wire_tree_folder(const git::Repository& repository, const fs::path& folder, const fs::path& programs);

/// The folder of the working tree whose scripts core.hooksPath now points at, if so.
std::optional<fs::path> wired_tree_folder(const git::Repository& repository);

/// Undoes either of the above.
Strings unwire_redirect(const git::Repository& worktree, const git::ConfigFile& config);

}  // namespace gatehouse::setup
