#pragma once

#include "kernels/compile/plan.hpp"

namespace gatehouse::kernels {

/// A kernel of the head, and what it was at the base.
struct Comparison {
  const CompileTask* task = nullptr;
  Kernel kernel;
  /// Nothing for a new kernel.
  std::optional<ResourceUsage> before{};
  /// False if there is no base, or if the base's source does not compile.
  bool has_base = true;
  /// A device function that is not inlined, rather than a kernel.
  bool is_function = false;
  /// Only the base has it, and `kernel` is the base's.
  bool is_gone = false;
};
using Comparisons = std::vector<Comparison>;

/// Pairs up the kernels of heads that have compiled with those of their bases. One whose name is new to its
/// source may take the place of one that has gone, there or from another of the `pairs`.
Comparisons compare_kernels(const std::vector<const CompilePair*>& pairs, bool has_baselines);

}  // namespace gatehouse::kernels
