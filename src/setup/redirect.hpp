#pragma once

#include "git/config.hpp"

namespace gatehouse::setup {

// Installing into a folder of the working tree, through core.hooksPath. The folder that was in force before
// is never written to: it may be tracked, or shared by other repositories. The new one passes every hook on
// to it.

/// Throws UsageError if `folder` cannot take the scripts without harm.
void require_usable(const git::Repository& repository, const fs::path& folder);

/// Points core.hooksPath at `folder` of the working tree. Its scripts hold nothing of this machine.
Strings wire_tree_folder(const git::Repository& repository, const fs::path& folder, const fs::path& programs);

/// The folder of the working tree whose scripts core.hooksPath now points at, if so.
std::optional<fs::path> wired_tree_folder(const git::Repository& repository);

/// Gives core.hooksPath its earlier value again.
Strings unwire_redirect(const git::Repository& worktree, const git::ConfigFile& config);

}  // namespace gatehouse::setup
