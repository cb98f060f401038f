#pragma once

// Which files of a commit can affect CMake's configuration.

#include "kernels/project/source_tree.hpp"

namespace gatehouse::kernels {

/// CMake's own files and the files that their text names, found without running CMake. This also covers what
/// file(READ) and execute_process read, which CMake does not report.
Paths named_cmake_inputs(const SourceTree& tree);

/// Asks CMake to report the files that it reads when it next configures `build`.
void request_cmake_inputs(const fs::path& build);
/// That report, as absolute paths.
Strings reported_cmake_inputs(const fs::path& build);

}  // namespace gatehouse::kernels
