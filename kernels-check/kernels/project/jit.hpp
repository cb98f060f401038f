#pragma once

// Reads the Python code that compiles extensions at run time. It is read as text, because running it would
// take a GPU and all of the project's dependencies.

#include "kernels/project/source_tree.hpp"

namespace gatehouse::kernels {

/// The options in a list of Python, other than those that it computes.
Strings literal_flags(std::string_view list);

/// The `extra_cuda_cflags` for each .cu file that `code` names, by the name as it is written there. The name
/// is empty for a call whose sources are all computed.
std::map<std::string, Strings> flags_by_source(std::string_view code);

}  // namespace gatehouse::kernels
