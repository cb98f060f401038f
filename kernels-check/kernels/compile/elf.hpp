#pragma once

#include "base/text.hpp"

namespace gatehouse::kernels {

/// The sections and symbols of a 64-bit, little-endian ELF file: an object file or a cubin. It points into
/// the bytes that it was read from.
struct Elf {
  enum class Binding { local, global, weak };

  /// A place in a section that the linker fills in.
  struct Relocation {
    /// Its offset, type and addend, as they are encoded.
    std::string encoding;
    /// An index into `symbols`.
    size_t symbol = 0;
  };

  struct Section {
    std::string_view name;
    std::string_view content;
    std::vector<Relocation> relocations{};
  };

  struct Symbol {
    std::string_view name;
    Binding binding = Binding::local;
    bool is_defined = false;
    /// Its offset in its section.
    size_t value = 0;
    /// A relocation of this file refers to it.
    bool is_referenced = false;
  };

  /// Nothing if `bytes` do not start with such a file.
  static std::optional<Elf> parse(std::string_view bytes);

  std::vector<Section> sections;
  std::vector<Symbol> symbols;
};

}  // namespace gatehouse::kernels
