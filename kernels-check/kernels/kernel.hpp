#pragma once

#include <tuple>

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
  static auto members(auto& self) {
    return std::tie(self.registers, self.spill_stores, self.spill_loads, self.stack, self.shared,
                    self.max_threads);
  }
};

struct Kernel {
  KernelName name;
  ResourceUsage usage;
  std::string symbol{};
  /// Only for a Triton kernel: the line of its definition.
  size_t line = 0;
  /// False for an autotune config that needs more than the GPU has, and so never runs.
  bool can_launch = true;
};
using Kernels = std::vector<Kernel>;

}  // namespace gatehouse::kernels
