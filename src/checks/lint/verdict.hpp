#pragma once

#include "checks/lint/executor.hpp"

namespace gatehouse::lint {

/// Changed files that one run of a linter can take.
struct Batch {
  const Linter* linter;
  const Tool* tool;
  const FoundConfig* config;
  std::vector<const git::ChangedFile*> files;
};

struct Verdict {
  Batch batch;
  std::vector<Finding> findings{};
  std::vector<git::NewContent> fixes{};
  /// The linter has found problems, so the verdict depends on the base.
  bool has_old_problems = false;
};

/// Lints the batches, and then the old versions of those that have problems. A batch may be split, so there
/// can be more verdicts than batches. Problems in files that `filter` excludes do not count.
std::vector<Verdict> check_batches(std::vector<Batch> batches, const Change& change, Executor& executor,
                                   const PathFilter& filter);

/// Runs the `fix` commands on the files that have new findings.
void add_fixes(std::vector<Verdict>& verdicts, Executor& executor);

}  // namespace gatehouse::lint
