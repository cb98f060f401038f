#pragma once

#include <map>
#include <tuple>

#include "kernels/kernel.hpp"

namespace gatehouse::kernels {

struct Resources {
  Kernels kernels;
  /// The device functions that were not inlined. Only their stack and spills are known.
  Kernels functions;
};

/// What the PTX says about a kernel and ptxas does not report.
struct PtxEntry {
  /// From __launch_bounds__; 0 if the kernel has none.
  uint32_t max_threads = 0;
  /// With separate compilation, the linker allocates the shared memory of templates and globals.
  uint32_t linked_shared = 0;

  static auto members(auto& self) { return std::tie(self.max_threads, self.linked_shared); }
};
/// By symbol.
using PtxEntries = std::map<std::string, PtxEntry>;

/// The device code in an object file. Host code can also hold PTX, in a string for the driver to compile.
std::string_view fatbin_in(std::string_view object);

/// `object` is an object file from nvcc whose PTX is not compressed.
PtxEntries read_ptx_entries(std::string_view object);

/// Reads the output of `ptxas -v`. Throws Blocked unless it has every figure for each of `entries`.
Resources read_resources(std::string_view output, const PtxEntries& entries);

}  // namespace gatehouse::kernels
