#pragma once

#include "git/repository.hpp"

namespace gatehouse::git {

/// A view of a repository that reads all its objects, and writes new ones to a temporary folder.
class ScratchObjects {
 public:
  explicit ScratchObjects(const Repository& repository);

  const Repository& repository() const { return repository_; }
  /// The tree that merging two commits gives; nothing if they conflict.
  std::optional<Oid> merge(const Oid& left, const Oid& right) const;

 private:
  TemporaryFolder folder_;
  Repository repository_;
};

}  // namespace gatehouse::git
