#pragma once

#include "git/config.hpp"

namespace gatehouse::setup {

// Installing where core.hooksPath belongs to someone else. Their setting and their folder stay as they are.
// An include at the end of the config file overrides the setting, even after they have set it again, and
// leads to a folder inside the git folder that passes every hook on to theirs.

Strings wire_private_folder(const git::Repository& worktree, const git::ConfigFile& config,
                            const fs::path& programs);
Strings unwire_private_folder(const git::Repository& worktree, const git::ConfigFile& config);

}  // namespace gatehouse::setup
