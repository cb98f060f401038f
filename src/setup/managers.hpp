#pragma once

#include "git/repository.hpp"

namespace gatehouse::setup {

/// Whether `script` is a hook manager's, and that manager is set to call Gatehouse's program for this hook.
/// Running it would run the user's other hooks too, so this goes by its config and the environment.
bool is_left_to_manager(const git::Repository& worktree, const fs::path& script);

}  // namespace gatehouse::setup
