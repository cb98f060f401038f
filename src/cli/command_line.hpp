#pragma once

#include <map>

#include "cli/commands.hpp"

namespace gatehouse::cli {

using Action = ExitCode (*)(const Options&);
/// By the command's name.
using Actions = std::map<std::string, Action>;

/// Each parses one program's arguments and runs it. The actions come from its main(), so that a program links
/// no other's code: loading libgit2 would take prsize a quarter of its time.
ExitCode run_gatehouse(const Strings& arguments, const Actions& actions);
ExitCode run_kernels_check(const Strings& arguments, Action action);
ExitCode run_prsize(const Strings& arguments, Action action);
ExitCode run_stack_check(const Strings& arguments, Action action);

}  // namespace gatehouse::cli
