#pragma once

#include "engine/rule.hpp"
#include "engine/snapshot.hpp"
#include "engine/test_account.hpp"

namespace gatehouse {

struct GateRun {
  /// Its status is not yet settled.
  Result result;
  /// For a gate that runs tests and left an account of them.
  std::optional<TestCases> tests;
  /// For a linter that ran to its end.
  std::optional<std::vector<Finding>> lint{};
  int exit_code = 0;
};

/// Runs one gate's command in the snapshot, and keeps its output in `log`.
GateRun run_gate(const Gate& gate, const Snapshot& snapshot, const Environment& environment,
                 const fs::path& log, const Context& context);

/// A new log's path in `folder`, which is kept to a bounded number of logs.
fs::path new_log(const fs::path& folder, const Gate& gate, const git::Oid& commit);

}  // namespace gatehouse
