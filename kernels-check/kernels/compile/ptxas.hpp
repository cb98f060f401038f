#pragma once

#include <map>

#include "kernels/kernel.hpp"

namespace gatehouse::kernels {

struct Resources {
  Kernels kernels;
  /// The device functions that were not inlined. Only their stack and spills are known.
  Kernels functions;
};

/// What the PTX says of a kernel, and ptxas does not.
struct Entry {
  /// From __launch_bounds__; 0 without.
  uint32_t max_threads = 0;
  /// Under separate compilation, the shared memory of templates and globals is left to the linker.
  uint32_t linked_shared = 0;
};
/// By symbol.
using PtxEntries = std::map<std::string, Entry>;

/// From an object file of nvcc's that holds its PTX uncompressed.
PtxEntries read_ptx_entries(std::string_view object);

/// Reads the output of `ptxas -v`. Throws Blocked unless it gives all figures of all the `entries`.
Resources read_resources(std::string_view output, const PtxEntries& entries);

}  // namespace gatehouse::kernels
