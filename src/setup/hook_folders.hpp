#pragma once

// The three folders that the hook scripts can be installed in. Each function adds sentences that say what it
// has done to `messages`.

#include "git/config.hpp"

namespace gatehouse::setup {

// git's default folder, .git/hooks. An existing hook moves to hooks.kept beside it. It has the same name,
// depth and neighbours there, so a script that looks at $0, or that is a relative link, still works.

/// False if the folder is a link, perhaps to tracked files, or if other hooks are links to one that would
/// move.
bool can_use_default_folder(const fs::path& hooks);
void install_in_default_folder(const fs::path& hooks, const fs::path& programs, Strings& messages);
void uninstall_from_default_folder(const fs::path& hooks, Strings& messages);
/// Removes the repair hooks, and a script that lefthook or pre-commit has renamed, as to pre-commit.old.
void remove_extra_scripts(const fs::path& hooks);

// A private folder, .git/gatehouse-hooks, for when another tool owns core.hooksPath. That tool's setting and
// folder stay as they are. An include at the end of the config file overrides the setting, even after the
// tool has set it again, and the scripts forward every hook to the tool's folder.

void install_in_private_folder(const git::Repository& worktree, const git::ConfigFile& config,
                               const fs::path& programs, Strings& messages);
void uninstall_from_private_folder(const git::Repository& worktree, const git::ConfigFile& config,
                                   Strings& messages);

// A folder of the working tree, for --hooks-path. Its scripts can be committed, as they contain no path of
// this machine. They forward every hook to the earlier folder, which is never written to: it may be tracked,
// or shared by other repositories.

/// Throws UsageError if `folder` is outside the working tree or holds another tool's hooks.
void validate_tracked_folder(const git::Repository& repository, const fs::path& folder);
/// The folder of this kind that core.hooksPath points at, if any.
std::optional<fs::path> installed_tracked_folder(const git::Repository& repository);
void install_in_tracked_folder(const git::Repository& repository, const fs::path& folder,
                               const fs::path& programs, Strings& messages);
/// Also uninstalls scripts of hook format 1, which used the same git settings.
void uninstall_from_tracked_folder(const git::Repository& worktree, const git::ConfigFile& config,
                                   Strings& messages);

}  // namespace gatehouse::setup
