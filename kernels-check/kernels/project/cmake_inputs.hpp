#pragma once

// Which files of a commit decide what CMake answers.

#include "kernels/project/source_tree.hpp"

namespace gatehouse::kernels {

/// Without running CMake: its own files, and those that their text names. CMake itself does not report what
/// file(READ) or execute_process reads.
Paths named_cmake_inputs(const SourceTree& tree);

/// Has the next configuring in `build` report what it reads.
void ask_for_cmake_inputs(const fs::path& build);
/// That report, as absolute paths.
Strings reported_cmake_inputs(const fs::path& build);

}  // namespace gatehouse::kernels
