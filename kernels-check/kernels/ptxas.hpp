#pragma once

#include <map>

#include "kernels/kernel.hpp"

namespace gatehouse::kernels {

struct Resources {
  Kernels kernels;
  /// The device functions that were not inlined. Only their stack and spills are known.
  Kernels functions;
};

/// The symbol of each kernel in some PTX, with the most threads that it allows a block, or 0.
using Entries = std::map<std::string, uint32_t>;

/// `object` holds PTX as text.
Entries read_entries(std::string_view object);

/// Reads the output of `ptxas -v`. Throws Blocked unless it gives all figures of all the `entries`.
Resources read_resources(std::string_view output, const Entries& entries);

}  // namespace gatehouse::kernels
