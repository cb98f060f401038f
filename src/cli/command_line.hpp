#pragma once

#include <map>

#include "cli/commands.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace gatehouse::cli {

using Action = ExitCode (*)(const Options&);
/// By the command's name.
using Actions = std::map<std::string, Action>;

/// Each parses one program's arguments and runs it. The actions come from its main(), so that a program links
/// no other's code.
ExitCode run_gatehouse(const Strings& arguments, const Actions& actions);
ExitCode run_kernels_check(const Strings& arguments, Action action);
ExitCode run_prsize(const Strings& arguments, Action action);
ExitCode run_stack_check(const Strings& arguments, Action action);

/// For the man pages and the completions.
void visit_parsers(const std::function<void(const CLI::App&)>& visit);

}  // namespace gatehouse::cli
