#pragma once

#include "base/files.hpp"

namespace gatehouse {

/// The local file of a checkout, or else of its main worktree. Nothing in CI, or if the file is committed: it
/// is then no one person's.
std::optional<std::string> local_policy_text(const fs::path& root);

}  // namespace gatehouse
