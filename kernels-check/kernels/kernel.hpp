#pragma once

#include "base/text.hpp"

namespace gatehouse::kernels {

/// A demangled kernel name, without anything that depends on where the source was compiled.
struct KernelName {
  /// "(anonymous namespace)::ops::scale<4>(float*)"
  std::string full;

  static KernelName demangle(std::string_view symbol);

  /// "ops::scale<4>"
  std::string abbreviated() const;
  /// "ops::scale"
  std::string qualified() const;
  /// "scale<4>"
  std::string instance() const;
  /// "scale"
  std::string identifier() const;
};

/// What ptxas reports for one function. Sizes are in bytes.
struct ResourceUsage {
  uint32_t registers = 0;
  uint32_t spill_stores = 0;
  uint32_t spill_loads = 0;
  uint32_t stack = 0;
  uint32_t shared = 0;
  /// From __launch_bounds__; 0 if the kernel has none.
  uint32_t max_threads = 0;

  uint32_t spill() const { return std::max(spill_stores, spill_loads); }
  bool operator==(const ResourceUsage&) const = default;
};

struct Kernel {
  KernelName name;
  ResourceUsage usage;
};
using Kernels = std::vector<Kernel>;

}  // namespace gatehouse::kernels
