#pragma once

#include "git/repository.hpp"

namespace gatehouse::setup {

/// Installs hooks that call the programs in `programs`, for every worktree. With `in_tree`, a folder from the
/// repository's root, the scripts go there and can be committed. Returns what was done, a sentence each.
Strings install(const git::Repository& repository, const fs::path& programs,
                const std::optional<fs::path>& in_tree);

/// Reinstalls after the repository has moved, or after a tool that does not call Gatehouse has replaced a
/// hook.
Strings repair(const git::Repository& repository, const fs::path& programs);

/// Restores the earlier hooks.
Strings uninstall(const git::Repository& repository);

}  // namespace gatehouse::setup
