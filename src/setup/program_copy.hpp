#pragma once

// A virtual environment is made to be thrown away, and uvx deletes its own. So a repository whose hooks were
// installed from one keeps a copy of the programs, which the hook scripts fall back on.

#include "git/repository.hpp"

namespace gatehouse::setup {

/// Whether this folder of programs belongs to a virtual environment or to one of conda.
bool is_in_environment(const fs::path& programs);

/// The folder that has the copied programs.
fs::path program_copy_folder(const git::Repository& repository);

/// Copies the programs if they are in an environment, or if there is an earlier copy.
void update_program_copy(const git::Repository& repository, const fs::path& programs);
void remove_program_copy(const git::Repository& repository);

}  // namespace gatehouse::setup
