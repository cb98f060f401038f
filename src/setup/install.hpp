#pragma once

#include <optional>

#include "git/repository.hpp"

namespace gatehouse::setup {

/// Wires the hook programs in `programs` into every worktree. With `in_tree`, a folder from the repository's
/// root, the scripts go there and can be committed. Returns what was done, a sentence each.
Strings install(const git::Repository& repository, const fs::path& programs,
                const std::optional<fs::path>& in_tree);

/// Installs again after another tool has replaced a hook, unless that tool calls Gatehouse itself, and after
/// a move.
Strings repair(const git::Repository& repository, const fs::path& programs);

/// Puts back what was there before.
Strings uninstall(const git::Repository& repository);

}  // namespace gatehouse::setup
