#pragma once

// The files through which a step of GitHub Actions reports.

#include "model/result.hpp"

namespace gatehouse::ci {

/// "Gatehouse", or "Gatehouse (name)".
std::string title_of_run(const std::string& name);

/// Each does nothing if the runner names no file for it.
void write_step_summary(const Report& report, const std::string& name);
void write_step_outputs(const Report& report);

}  // namespace gatehouse::ci
