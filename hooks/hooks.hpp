#pragma once

// The hooks that are part of the program `gatehouse`.

#include "cli/hook.hpp"

namespace gatehouse::cli {

ExitCode agent_hook(const Strings& arguments);
ExitCode pre_commit_hook(const Strings& arguments);
ExitCode pre_push_hook(const Strings& arguments);

}  // namespace gatehouse::cli
