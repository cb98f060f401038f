#pragma once

// Verifies committed ledgers against their files and history: for the rule `workflows` and `stage verify`.

#include "engine/rule.hpp"

namespace gatehouse::workflow {

struct VerifyOptions {
  /// The name of a task, or empty for all.
  std::string task;
  bool requires_complete = false;
  /// If set, the final gates of each finished task run again on this whole tree.
  std::optional<Change> rerun_on{};
};

/// Throws Blocked if the head has no such ledger.
Report verify_tasks(const Change& change, const Policy& policy, const Context& context,
                    const VerifyOptions& options);

}  // namespace gatehouse::workflow
