#pragma once

// The files of a task that is being started in `folder`.

#include "checks/workflow/task.hpp"

namespace gatehouse::workflow {

/// Throws UsageError if git ignores a file that the task has to commit.
void reject_if_ignored(const git::Repository& repository, const Workflow& workflow,
                       const std::string& folder);

/// Leaves the files that exist alone. Returns a note if it has written any.
std::vector<Finding> write_templates(const git::Repository& repository, const Workflow& workflow,
                                     const std::string& folder);

}  // namespace gatehouse::workflow
