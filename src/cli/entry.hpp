#pragma once

#include <functional>

#include "engine/rule.hpp"

namespace gatehouse::cli {

enum class ExitCode { passed = 0, failed = 1, usage = 2, blocked = 3 };

ExitCode exit_code_for(Status status);

/// The one place where an error becomes a line on stderr and an exit code.
ExitCode explain_errors(const std::function<ExitCode()>& work);

/// The body of every main().
int run_main(int argc, char** argv, const std::function<ExitCode(const Strings& arguments)>& body);

/// The folder of the running program, which holds the other programs too. `called_as` is argv[0].
fs::path programs_folder(const std::string& called_as);

/// For a run by a person: hints call gatehouse in a way that works for them, and a terminal shows progress.
Context user_context(const std::string& called_as);

}  // namespace gatehouse::cli
