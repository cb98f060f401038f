#pragma once

#include "base/text.hpp"

namespace gatehouse::kernels {

/// The sections and symbols of a 64-bit, little-endian ELF file: an object file or a cubin. It points into
/// the bytes that it was read from.
struct Elf {
  enum class Binding { local, global, weak };

  struct Section {
    std::string_view name;
    std::string_view content;
  };

  struct Symbol {
    std::string_view name;
    Binding binding = Binding::local;
    bool is_defined = false;
    /// A relocation of this file refers to it.
    bool is_referenced = false;
  };

  /// Nothing if `bytes` do not start with such a file.
  static std::optional<Elf> parse(std::string_view bytes);

  std::vector<Section> sections;
  std::vector<Symbol> symbols;
};

}  // namespace gatehouse::kernels
