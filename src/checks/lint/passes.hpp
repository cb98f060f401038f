#pragma once

#include "cache/key_set.hpp"
#include "checks/lint/verdict.hpp"
#include "engine/rule.hpp"

namespace gatehouse::lint {

/// Which files have passed a linter before.
class Passes {
 public:
  Passes(const RuleInput& input, const Executor& executor);

  /// Removes those files from the batch, and returns how many they were.
  size_t drop_passed_files(Batch& batch);
  /// The verdicts' files must have been through drop_passed_files().
  void remember(const std::vector<Verdict>& verdicts);

 private:
  struct Keys {
    /// For a pass without any problem, which holds against every base.
    Digest clean;
    Digest against_base;
    /// A script's pass at a commit is also stored without the branch, for the push.
    std::optional<Digest> on_any_branch;
  };

  std::string batch_key(const Batch& batch) const;
  /// Opened only when there is a file to lint, as there may be no place for a cache.
  KeySet& stored() { return stored_ ? *stored_ : stored_.emplace(*input_.context.cache); }

  const RuleInput& input_;
  const Change& change_ = input_.change;
  const Executor& executor_;
  Lazy<Digest> installed_;
  Lazy<Digest> tree_digest_;
  Lazy<std::string> branch_;
  std::map<std::pair<const Linter*, const git::ChangedFile*>, Keys> keys_;
  std::optional<KeySet> stored_;
};

}  // namespace gatehouse::lint
