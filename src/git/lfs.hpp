#pragma once

#include <mutex>

#include "git/repository.hpp"

namespace gatehouse::git {

fs::path lfs_storage(const Repository& repository);

/// Reads the objects that Git LFS has fetched. It never downloads, and may be used from several threads.
class LfsReader {
 public:
  explicit LfsReader(const Repository& repository) : repository_(repository) {}

  /// Nothing unless `stored` is a pointer to a fetched object of at most `max_object_bytes`. `*is_absent` is
  /// set to whether the object has not been fetched.
  std::optional<std::string> content_of(std::string_view stored, bool* is_absent = nullptr) const;

 private:
  const Repository& repository_;
  mutable std::once_flag has_storage_;
  mutable fs::path storage_;
};

}  // namespace gatehouse::git
