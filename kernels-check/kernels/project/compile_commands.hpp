#pragma once

#include "kernels/project/source_tree.hpp"
#include "kernels/project/unit.hpp"

namespace gatehouse::kernels {

/// What a compilation database was written for.
struct DatabaseOrigin {
  fs::path source;
  /// Empty if the build folder is the user's own, whose files are then used where they are.
  fs::path build{};
  /// Tells which paths below `source` are no part of a commit.
  std::function<bool(const std::string&)> stays = [](const std::string&) { return false; };
};

struct Database {
  /// With their paths moved onto any checkout.
  std::vector<Unit> units;
  /// The tracked response files, which were read from the commit.
  Paths response_files;
};

/// What nvcc compiles in a compile_commands.json. Throws Blocked.
Database read_database(const fs::path& file, const DatabaseOrigin& origin, const SourceTree& tree);

/// The same for one that the user's own build wrote, less the units whose source `tree` lacks.
std::vector<Unit> read_users_database(const std::string& path, const SourceTree& tree,
                                      const git::Repository& repository);

}  // namespace gatehouse::kernels
