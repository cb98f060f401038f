#pragma once

// Output for the log of a GitHub Actions step, where the runner may take any line for a workflow command.

#include "model/result.hpp"

namespace gatehouse {

/// Wraps whole lines so that the runner ignores any command in them.
std::string with_commands_disabled(std::string_view lines);

/// The same, but only in GitHub Actions, and only if a line could be a command.
std::string guarded_for_actions(std::string lines);

/// The errors and warnings as annotations, up to GitHub's limit for a step.
std::string render_annotations(const Report& report);

/// The log of each gate that did not pass, as a collapsed group.
std::string render_gate_logs(const Report& report);

}  // namespace gatehouse
