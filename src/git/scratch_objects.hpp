#pragma once

#include "git/patch_id.hpp"

namespace gatehouse::git {

/// A view of a repository that reads all its objects, and writes new ones to a temporary folder.
class ScratchObjects {
 public:
  explicit ScratchObjects(const Repository& repository);

  const Repository& repository() const { return repository_; }
  /// The tree that merging two commits gives; nothing if they conflict.
  std::optional<Oid> merge(const Oid& left, const Oid& right) const;
  /// Whether `commit` certainly lacks part of `change`: the two merge cleanly, and the merge alters one of
  /// `files`.
  bool lacks(const Oid& commit, const Oid& change, const PatchId& files) const;
  /// Whether merging `change` into `step.from` gives the same `files` as `step.to` has.
  bool reproduces(const CommitPair& step, const Oid& change, const PatchId& files) const;

 private:
  bool differ(const Oid& left, const Oid& right, const PatchId& files) const;

  TemporaryFolder folder_;
  Repository repository_;
};

}  // namespace gatehouse::git
