#pragma once

#include "base/pattern.hpp"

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

/// A user's name for some kernels, in which `*` matches any text.
class KernelPattern {
 public:
  explicit KernelPattern(std::string_view text);
  /// The namespace, the template arguments and the parameters may be left out.
  bool matches(const KernelName& name) const;

 private:
  Pattern pattern_;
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
  std::string symbol{};
};
using Kernels = std::vector<Kernel>;

}  // namespace gatehouse::kernels
