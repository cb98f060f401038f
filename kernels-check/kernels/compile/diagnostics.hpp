#pragma once

#include <functional>

#include "base/text.hpp"

namespace gatehouse::kernels {

/// An error from nvcc or from one of the programs that it runs.
struct CompileError {
  std::string message;
  /// The repository's file that has the error or, failing that, that led to it. Empty if there is none.
  std::string path{};
  size_t line = 0;
  /// The lines of output that belong to the error.
  std::string detail{};
  /// The header that was not found, if that is the error.
  std::string missing_header{};
};

/// Gives the repository's file for a path in the compiler's output, or an empty string.
using FileResolver = std::function<std::string(std::string_view path)>;

/// The errors in the output of compiling `source`.
std::vector<CompileError> read_errors(std::string_view output, const std::string& source,
                                      const FileResolver& resolve);

/// Whether a compile failed because of the machine, such as for a lack of memory or disk space.
bool is_machine_failure(std::string_view output);

/// Whether ptxas has rejected a line of the PTX, which the user never sees.
bool has_ptx_error(std::string_view output);
/// Rewrites those errors to name the source line, using the `.loc` lines of `ptx`. In a chain of inlined
/// calls, it takes the innermost one that lies below `checkout`.
std::string with_source_lines(std::string_view output, std::string_view ptx, std::string_view checkout);

/// The paths in a dependency file that nvcc wrote.
Strings read_dependencies(std::string_view text);

}  // namespace gatehouse::kernels
