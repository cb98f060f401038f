#pragma once

#include <set>

#include "kernels/compile/machine_code.hpp"
#include "kernels/compile/ptxas.hpp"

namespace gatehouse::kernels {

/// What a linker sees of an object file's host code, or of its device code.
struct Symbols {
  std::set<std::string> defined{};
  /// The part of `defined` that other sources can rely on: not the inline functions and the instances of
  /// templates that the source has only for its own use.
  std::set<std::string> exported{};
  std::set<std::string> undefined{};

  static auto members(auto& self) { return std::tie(self.defined, self.exported, self.undefined); }
};

/// What the rule keeps of an object file.
struct ObjectFile {
  /// `bytes` are from nvcc, for one architecture and with --no-compress.
  static ObjectFile parse(std::string_view bytes, uint32_t architecture);

  PtxEntries entries{};
  MachineCodes code{};
  Symbols host{};
  Symbols device{};

  /// Null if the cubin has no section for this function.
  const MachineCode* code_of(const Kernel& kernel) const {
    const auto found = code.find(kernel.symbol);
    return found != code.end() ? &found->second : nullptr;
  }
  static auto members(auto& self) { return std::tie(self.entries, self.code, self.host, self.device); }
};

}  // namespace gatehouse::kernels
