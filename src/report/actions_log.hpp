#pragma once

// The log of a step in GitHub Actions, where a line can be a command to the runner.

#include "model/result.hpp"

namespace gatehouse {

/// Whole lines, none of which the runner will take for a command.
std::string without_commands(std::string_view lines);

/// The same, but only in Actions, and only if they need it.
std::string for_any_log(std::string lines);

/// The errors and warnings as annotations, as many as a step may have.
std::string render_annotations(const Report& report);

/// The log of each gate that has not passed, in a group that is folded.
std::string render_gate_logs(const Report& report);

}  // namespace gatehouse
