#pragma once

#include "kernels/compile/task.hpp"

namespace gatehouse::kernels {

/// A kernel of the head, and its resource usage at the base.
struct Comparison {
  const CompileTask* task = nullptr;
  Kernel kernel;
  /// Nothing for a new kernel.
  std::optional<ResourceUsage> base{};
  /// False if there is no base, or if the base's source does not compile.
  bool has_base = true;
  /// It is not a kernel, but a device function that is not inlined.
  bool is_function = false;
  /// Only the base has it, and `kernel` is the base's.
  bool is_removed = false;
  /// For a removed kernel: it was matched with a new one, or only one side of a merge had it.
  bool is_accounted_for = false;
  /// Null where there is none, or where it could not be read.
  const MachineCode* code = nullptr;
  const MachineCode* base_code = nullptr;
};
using Comparisons = std::vector<Comparison>;

/// Matches the kernels of each head, which must have compiled, with those of its bases. A kernel whose name
/// is new to its source may match one that was removed from that source or from another of the `pairs`, or
/// one of a source in `removed`, which only a base has.
Comparisons match_kernels(const std::vector<const CompilePair*>& pairs, bool has_bases,
                          const CompileTasks& removed = {});

}  // namespace gatehouse::kernels
