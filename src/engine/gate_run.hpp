#pragma once

#include "engine/rule.hpp"
#include "engine/snapshot.hpp"
#include "engine/test_account.hpp"

namespace gatehouse {

struct GateRun {
  /// Its status is not yet settled.
  Result result;
  /// For a gate that runs tests and left an account of them, and for any other whose test runner ran none.
  std::optional<TestCases> tests;
  /// For a linter that ran to its end.
  std::optional<std::vector<Finding>> lint{};
  int exit_code = 0;
};

/// Calls `work` with the context, and once more with a clean start if old output has misled it.
template <typename Work>
auto repeat_if_stale(Context context, const Work& work) {
  try {
    return work(context);
  } catch (const StaleOutputs&) {
    context.starts_clean = true;
    return work(context);
  }
}

/// What a gate gets in a snapshot of `tree`, for the checkout at `root`.
Environment environment_in(const Snapshot& snapshot, const Gate& gate, const fs::path& root,
                           const git::Tree& tree);
/// A file that an earlier run left, or that was committed, would be taken for this run's.
void remove_old_output(const Snapshot& snapshot, const std::string& path);
/// Writes paths for `xargs -0` into `folder`, and names that file in `variable`.
void pass_paths(const Strings& paths, const fs::path& folder, std::string_view variable,
                Environment& environment);

/// Runs one gate's command in the snapshot, and keeps its output in `log`.
GateRun run_gate(const Gate& gate, const Snapshot& snapshot, const Environment& environment,
                 const fs::path& log, const Context& context);

/// A new log's path in `folder`, which is kept to a bounded number of logs.
fs::path new_log(const fs::path& folder, const Gate& gate, const git::Oid& commit);

}  // namespace gatehouse
