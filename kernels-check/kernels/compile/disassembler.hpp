#pragma once

#include "kernels/compile/machine_code.hpp"
#include "kernels/toolkit.hpp"

namespace gatehouse::kernels {

/// How often each opcode occurs. Of an opcode's suffixes, only the width of a 128-bit access is kept.
using InstructionMix = std::map<std::string, int64_t>;

/// NVIDIA's nvdisasm, which is also what `cuobjdump -sass` runs.
class Disassembler {
 public:
  using Codes = std::vector<const MachineCode*>;

  /// Takes a pinned nvdisasm, or the one on PATH, or else `bundled`, which comes with a compiler. Throws
  /// MissingPrerequisite.
  Disassembler(const Context& context, const fs::path& bundled);

  /// A listing for each of `codes`, with one instruction on each line and without addresses. Throws Blocked.
  Strings listings(const Codes& codes, const Architecture& architecture) const;
  /// These are cached.
  std::vector<InstructionMix> mixes(const Codes& codes, const Architecture& architecture) const;

 private:
  ResultCache cache_;
  Tool tool_;
};

}  // namespace gatehouse::kernels
