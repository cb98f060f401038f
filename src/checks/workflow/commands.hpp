#pragma once

// The commands that look at HEAD and at the ledgers in the working tree. All of them throw UsageError.

#include "checks/workflow/ledger.hpp"
#include "engine/rule.hpp"

namespace gatehouse::workflow {

struct Checkout {
  /// All of HEAD.
  Change change;
  Policy policy;
  Context context;
};

/// `workflow` may be empty if the policy has only one. `author` is who starts the task.
Report start_task(const Checkout& checkout, const std::string& name, const std::string& workflow,
                  const std::string& author);

/// Records a submission, a review or a variant. `request` holds what the user has said, and the rest is
/// filled in. `name` may be empty if only one task is unfinished.
Report record_event(const Checkout& checkout, const std::string& name, const Event& request);

/// Shows every task if `name` is empty.
Report show_status(const Checkout& checkout, const std::string& name);

}  // namespace gatehouse::workflow
