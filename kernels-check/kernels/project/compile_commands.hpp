#pragma once

#include "kernels/project/project.hpp"

namespace gatehouse::kernels {

/// The folders that a compilation database was written for.
struct DatabaseOrigin {
  fs::path source;
  /// Empty if the build folder is the user's own, whose files are then used where they are.
  fs::path build{};
  /// Says which paths below `source` are not part of any commit, and so are also used where they are.
  std::function<bool(const std::string&)> is_local = [](const std::string&) { return false; };
};

struct Database {
  /// Their paths are valid in any checkout.
  std::vector<Unit> units;
  /// The tracked response files, which were read from the commit.
  Paths response_files;
};

/// Reads the nvcc commands in a compile_commands.json. Throws Blocked.
Database read_database(const fs::path& file, const DatabaseOrigin& origin, const SourceTree& tree);

}  // namespace gatehouse::kernels
