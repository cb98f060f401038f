#pragma once

#include "model/result.hpp"

namespace gatehouse::ci {

/// Writes the summary and the outputs of a GitHub Actions step, each only if the runner names a file for it.
void write_step_files(const Report& report, const std::string& job_name);

}  // namespace gatehouse::ci
