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
  /// 0 if the machine code could not be read.
  uint32_t instructions = 0;
};

/// `unknown` means that there is no base to compare with.
enum class KernelChange { same, changed, added, removed, unknown };

constexpr auto names_of(KernelChange /*type*/) {
  return std::to_array<std::string_view>({"same", "changed", "new", "gone", "unknown"});
}

struct OpcodeCount {
  std::string opcode;
  int64_t count = 0;
  int64_t base_count = 0;

  Record record() const { return {{"opcode", opcode}, {"count", count}, {"base_count", base_count}}; }
};

struct UncheckedFile {
  std::string file;
  std::string reason;

  Record record() const { return {{"file", file}, {"reason", reason}}; }
};

/// One kernel of one source, for one architecture.
struct KernelFigures {
  KernelName name;
  std::string language;
  std::string file;
  std::string architecture;
  /// In its resource usage.
  KernelChange change = KernelChange::unknown;
  LaunchFigures head;
  std::optional<LaunchFigures> base{};
  KernelChange machine_code = KernelChange::unknown;
  /// The opcodes whose count has changed, with the largest change first.
  std::vector<OpcodeCount> mix{};
  /// The difference between the two listings, for the kernels that --diff names.
  std::optional<std::string> diff{};

  Record record() const;
};

struct Figures {
  /// How many of the head's compiles were run, and how many the cache had.
  int64_t compiled = 0;
  int64_t reused = 0;
  int64_t base_compiled = 0;
  /// How often only the preprocessor ran.
  int64_t scanned = 0;
  /// The versions of nvcc and Triton. Each is empty if it has built nothing.
  std::string toolkit{};
  std::string triton{};
  /// Every kernel of the sources that were built.
  std::vector<KernelFigures> kernels{};
  /// The GPU code that the change affects and that was not compiled.
  std::vector<UncheckedFile> unchecked{};

  Record record() const;
};

/// One table for the kernels whose resource usage has changed, with new spills first, one for those whose
/// machine code has changed, and one for the unchecked files. Those without rows are left out.
std::vector<Table> tables_of(const Figures& figures);

/// What --diff prints. Empty if no kernel has a `diff`.
Strings lines_of_diffs(const std::vector<KernelFigures>& kernels);

}  // namespace gatehouse::kernels
