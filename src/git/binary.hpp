#pragma once

#include "base/text.hpp"

namespace gatehouse::git {

/// As far as git looks for a NUL byte.
constexpr size_t sniffed_bytes = 8000;

/// Why a file that starts like this is no text; empty if it is.
inline std::string_view binary_reason_of(std::string_view start) {
  return start.substr(0, sniffed_bytes).find('\0') != std::string_view::npos          ? "holds a NUL byte"
         : without_bom(start).starts_with("version https://git-lfs.github.com/spec/") ? "stored in Git LFS"
                                                                                      : "";
}

}  // namespace gatehouse::git
