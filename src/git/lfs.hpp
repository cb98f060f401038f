#pragma once

#include <mutex>

#include "git/repository.hpp"

namespace gatehouse::git {

fs::path lfs_storage(const Repository& repository);

/// Reads the objects that Git LFS has fetched. It never downloads, and may be used from several threads.
class LfsReader {
 public:
  explicit LfsReader(const Repository& repository) : repository_(repository) {}

  /// Nothing unless `stored` points at an object that is here and no larger than `max_object_bytes`.
  /// `is_absent` is told whether it is one that has not been fetched.
  std::optional<std::string> content_of(std::string_view stored, bool* is_absent = nullptr) const;

 private:
  const Repository& repository_;
  mutable std::once_flag has_storage_;
  mutable fs::path storage_;
};

}  // namespace gatehouse::git
