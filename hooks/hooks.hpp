#pragma once

// The hooks that may run any rule, and so are part of the program `gatehouse`.

#include "cli/hook.hpp"

namespace gatehouse::cli {

ExitCode pre_commit_hook(const Strings& arguments);
ExitCode pre_push_hook(const Strings& arguments);

}  // namespace gatehouse::cli
