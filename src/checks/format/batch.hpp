#pragma once

#include "checks/format/runner.hpp"
#include "git/diff.hpp"
#include "git/index.hpp"

namespace gatehouse::format {

struct FileToCheck {
  const git::ChangedFile* file = nullptr;
  /// The earlier versions, whose misformatting does not count.
  git::Oids previous;
  Digest cache_key;
};

struct BatchResult {
  /// Each has its entry in `fixes`, and no hint yet.
  std::vector<Finding> unformatted{};
  std::vector<git::NewContent> fixes{};
  /// For the files that the formatter could not read.
  std::vector<Finding> unreadable{};
  /// The cache keys of the files that have no finding.
  std::vector<Digest> passed{};
  /// Set if the formatter could not do its work.
  std::optional<Finding> blocked{};
};

/// Checks files that one run of a formatter can take. Thread-safe.
BatchResult check_batch(Runner runner, std::span<const FileToCheck> files);

}  // namespace gatehouse::format
