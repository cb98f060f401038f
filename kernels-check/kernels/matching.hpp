#pragma once

#include "kernels/plan.hpp"

namespace gatehouse::kernels {

/// A kernel of the head, and what it was at the base.
struct Comparison {
  const Task* task = nullptr;
  Kernel kernel;
  /// Nothing for a new kernel.
  std::optional<Figures> before{};
  /// False if there is no base, or if the base's source does not compile.
  bool has_base = true;
  /// A device function that is not inlined, rather than a kernel.
  bool is_function = false;
  /// Only the base has it, and `kernel` is the base's.
  bool is_gone = false;
};
using Comparisons = std::vector<Comparison>;

/// Pairs up the kernels of a head that has compiled with those of its bases, also after a rename or a change
/// of parameters.
Comparisons compare_kernels(const Pair& pair, bool has_baselines);

/// Looks for each new kernel in the other sources of the bases: it may have moved, or live in a header that
/// a new source includes. This can take more compiles.
void find_elsewhere(const std::vector<Comparison*>& new_kernels, Baselines& baselines, Builder& builder);

struct Place {
  std::string path;
  size_t line = 0;
};

/// Where kernels are defined, going by the text of what their source includes.
class Definitions {
 public:
  /// The source itself, with no line, for a kernel that a macro or another project defines.
  Place of(const Task& task, const KernelName& name);

 private:
  std::map<std::string, std::string> texts_;
};

}  // namespace gatehouse::kernels
