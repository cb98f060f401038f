#pragma once

#include "git/diff.hpp"
#include "policy/policy.hpp"
#include "settings/prove.hpp"

namespace gatehouse::prove {

/// The files of a change, divided into its tests and its fix.
struct SplitChange {
  std::vector<git::FilePair> tests{};
  std::vector<git::FilePair> fix{};
  /// The paths of the tests, without the deleted ones.
  Strings test_paths{};
  /// The paths in the fix that are source code.
  Strings sources{};
};

SplitChange split_change(const std::vector<git::FilePair>& files, const Policy& policy,
                         const ProveSettings& settings);

/// Creates commits of `head` without the fix, which no ref points at. The first keeps the added files and the
/// build files, because they may be what registers a new test. A second, if it differs, keeps only the tests.
git::Oids commits_without_fix(const git::Repository& repository, const git::Oid& head,
                              const SplitChange& change);

}  // namespace gatehouse::prove
