#pragma once

#include "gates/command.hpp"

namespace gatehouse {

/// Calls `run`, and returns a finding for each tracked file that the job has changed or deleted meanwhile.
/// Otherwise a linter that fixes what it finds would pass a commit that still has the problem.
std::vector<Finding> detect_changed_files(const GateJob& job, const std::function<void()>& run);

}  // namespace gatehouse
