#pragma once

#include "checks/lint/linter.hpp"
#include "engine/rule.hpp"

namespace gatehouse::lint {

struct LintData {
  /// A file counts once for each linter that gets it.
  int64_t files = 0;
  /// How many of them had a pass in the cache.
  int64_t reused = 0;

  Record record() const;
};

struct LintOptions {
  Level whole_tree;
  std::chrono::seconds timeout;
};

/// Runs linters on the files of a rule.
Result run_linters(const RuleInput& input, const std::vector<Linter>& linters, const LintOptions& options);

}  // namespace gatehouse::lint
