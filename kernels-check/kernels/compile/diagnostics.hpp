#pragma once

#include "kernels/project/source_tree.hpp"

namespace gatehouse::kernels {

/// An error of nvcc or of one of the programs that it drives.
struct CompileError {
  std::string message;
  /// The repository's own file: where the error is, or else what led to it. Empty if there is none.
  std::string path{};
  size_t line = 0;
  /// The lines that go with it.
  std::string detail{};
  /// The header that was not found, if that is the error.
  std::string missing_header{};
};

/// The errors in the output of compiling `source`.
std::vector<CompileError> read_errors(std::string_view output, const std::string& source,
                                      const SourceTree& tree);

/// Whether the machine rather than the code made the compile fail: no memory, no disk space, a crash.
bool is_mishap(std::string_view output);

/// Whether ptxas has rejected a line of the PTX, which the user never sees.
bool blames_ptx(std::string_view output);
/// Rewrites those errors to name the source line, by the `.loc` lines of `ptx`. Of a chain of inlined calls,
/// the innermost in a file below `checkout` is taken.
std::string with_source_lines(std::string_view output, std::string_view ptx, const fs::path& checkout);

/// The paths in a dependency file that nvcc wrote.
Strings read_dependencies(std::string_view text);

}  // namespace gatehouse::kernels
