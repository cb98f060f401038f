#pragma once

// A change taken apart into its tests and its fix.

#include "git/diff.hpp"
#include "policy/policy.hpp"

namespace gatehouse::prove {

class Reversal {
 public:
  /// `settings` are those of the rule `prove`.
  Reversal(const git::Repository& repository, const git::Oid& base, git::Oid head, const Policy& policy,
           const Node& settings);

  /// Without the deleted ones.
  Strings test_paths() const;
  const std::vector<git::FilePair>& tests() const { return tests_; }
  const std::vector<git::FilePair>& fix() const { return fix_; }
  /// Whether the fix has a file of source that `filter` selects.
  bool changes_source(const PathFilter& filter) const;

  /// The head without the fix, as commits that no ref points at. The first keeps the files that the change
  /// adds and its build files, which may be what registers a new test. A second, if it differs, keeps only
  /// the tests.
  git::Oids commits() const;

 private:
  git::Oid commit_with(const std::vector<git::Entry>& entries) const;

  const git::Repository& repository_;
  git::Oid head_;
  std::vector<git::FilePair> tests_;
  std::vector<git::FilePair> fix_;
  Strings sources_;
};

}  // namespace gatehouse::prove
