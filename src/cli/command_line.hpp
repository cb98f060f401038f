#pragma once

#include "cli/entry.hpp"

namespace gatehouse::cli {

/// Each parses one program's arguments and runs it.
ExitCode run_gatehouse(const Strings& arguments);
ExitCode run_kernels_check(const Strings& arguments);

}  // namespace gatehouse::cli
