#pragma once

// Which files of a commit can affect CMake's configuration.

#include "kernels/project/source_tree.hpp"

namespace gatehouse::kernels {

/// What can be told without running CMake.
struct CmakeInputs {
  /// CMake's own files, and the files that their text names.
  Paths files{};
  /// It runs a program that could read any file.
  bool runs_scripts = false;
  bool finds_torch = false;
};

CmakeInputs named_cmake_inputs(const SourceTree& tree);

}  // namespace gatehouse::kernels
