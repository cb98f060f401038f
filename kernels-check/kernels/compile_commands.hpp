#pragma once

#include "kernels/source_tree.hpp"
#include "kernels/unit.hpp"

namespace gatehouse::kernels {

/// Where a compilation database was written for.
struct DatabaseFolders {
  fs::path source;
  /// Empty if the build folder is the user's own, whose files are then used where they are.
  fs::path build{};
};

/// The units that nvcc compiles in a compile_commands.json, with their paths moved from `folders` onto any
/// checkout. `stays` tells which paths below the source folder are no part of a commit. Throws Blocked.
std::vector<Unit> read_database(const fs::path& file, const DatabaseFolders& folders,
                                const std::function<bool(const std::string&)>& stays);

/// The same for one that the user's own build wrote, less the units whose source `tree` lacks.
std::vector<Unit> read_users_database(const std::string& path, const SourceTree& tree,
                                      const git::Repository& repository);

}  // namespace gatehouse::kernels
