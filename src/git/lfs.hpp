#pragma once

#include "git/repository.hpp"

namespace gatehouse::git {

/// What git stores in the place of a file that is in Git LFS.
struct LfsPointer {
  std::string hash;
  uint64_t size = 0;

  static std::optional<LfsPointer> parse(std::string_view content);

  /// Nothing if it has not been fetched.
  std::optional<std::string> read(const fs::path& storage) const;
};

fs::path lfs_storage(const Repository& repository);

}  // namespace gatehouse::git
