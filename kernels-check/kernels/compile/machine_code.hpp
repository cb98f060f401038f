#pragma once

#include <map>

#include "base/hash.hpp"
#include "kernels/compile/elf.hpp"

namespace gatehouse::kernels {

/// How many instructions of some kinds a function and its callees have. They are counted in the PTX, which
/// needs no disassembler, so that every machine gives the same findings.
struct InstructionKinds {
  /// Of global memory. The PTX does not show which accesses to shared memory ptxas will combine.
  struct Accesses {
    /// 128 bits or more.
    uint32_t wide = 0;
    uint32_t narrow = 0;

    static auto members(auto& self) { return std::tie(self.wide, self.narrow); }
  };

  uint32_t double_precision = 0;
  uint32_t tensor_core = 0;
  uint32_t asynchronous_copies = 0;
  Accesses loads{};
  Accesses stores{};

  /// `opcode` is one of PTX, such as "ld.global.v4.f32".
  void count(std::string_view opcode);
  static auto members(auto& self) {
    return std::tie(self.double_precision, self.tensor_core, self.asynchronous_copies, self.loads,
                    self.stores);
  }
};

/// The compiled form of a kernel, or of a device function that is linked separately.
struct MachineCode {
  /// Covers the instructions, and the constants, variables and functions of its source that it refers to.
  Digest digest{};
  /// Without the NOPs that pad it.
  uint32_t instructions = 0;
  InstructionKinds kinds{};
  /// The encoded instructions.
  std::string bytes{};

  static auto members(auto& self) { return std::tie(self.digest, self.instructions, self.kinds, self.bytes); }
};
/// By symbol.
using MachineCodes = std::map<std::string, MachineCode>;

/// `ptx` is what `cubin` was compiled from.
MachineCodes read_machine_code(const Elf& cubin, std::string_view ptx, uint32_t architecture);

}  // namespace gatehouse::kernels
