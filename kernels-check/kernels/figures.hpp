#pragma once

// The figures of the `kernels` rule: `result.data.as<kernels::Figures>()`.

#include "kernels/kernel.hpp"
#include "model/result.hpp"

namespace gatehouse::kernels {

/// A kernel's resource usage, and the occupancy that follows from it.
struct LaunchFigures : ResourceUsage {
  uint32_t block_size = 0;
  /// A percentage. Nothing for an architecture that rules/architectures.yaml lacks.
  std::optional<uint32_t> occupancy{};
};

/// `unknown` means that there is no base to compare with.
enum class KernelChange { same, changed, added, removed, unknown };

constexpr auto names_of(KernelChange /*type*/) {
  return std::to_array<std::string_view>({"same", "changed", "new", "gone", "unknown"});
}

/// One kernel of one source, for one architecture.
struct KernelFigures {
  KernelName name;
  std::string file;
  std::string architecture;
  KernelChange change = KernelChange::unknown;
  LaunchFigures head;
  std::optional<LaunchFigures> base{};

  Record record() const;
};

struct Figures {
  /// How many of the head's pairs of source and architecture nvcc compiled, and how many the cache had.
  int64_t compiled = 0;
  int64_t reused = 0;
  int64_t base_compiled = 0;
  /// How often only the preprocessor ran.
  int64_t scanned = 0;
  /// The version of nvcc. Empty if nothing was built.
  std::string toolkit{};
  /// Every kernel of the sources that were built.
  std::vector<KernelFigures> kernels{};

  Record record() const;
};

/// A row for each kernel that has not stayed the same, with new spills first. Empty if there is none.
Table table_of_changes(std::vector<KernelFigures> kernels);

}  // namespace gatehouse::kernels
