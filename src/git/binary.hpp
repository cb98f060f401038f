#pragma once

#include "base/text.hpp"

namespace gatehouse::git {

/// How far into a file git looks for a NUL byte.
constexpr size_t sniffed_bytes = 8000;

/// Why a file that starts with these bytes is not text; empty if it is text.
inline std::string_view binary_reason_of(std::string_view start) {
  if (start.substr(0, sniffed_bytes).find('\0') != std::string_view::npos) {
    return "holds a NUL byte";
  }
  // A merge conflict leaves a pointer that Git LFS cannot read.
  const bool is_pointer = without_bom(start).starts_with("version https://git-lfs.github.com/spec/") &&
                          !contains(start, "\n<<<<<<<") && !contains(start, "\n>>>>>>>");
  return is_pointer ? "stored in Git LFS" : "";
}

}  // namespace gatehouse::git
