#pragma once

// Where the parts of an installed Gatehouse are, given the folder of its programs.

#include "base/files.hpp"

namespace gatehouse {

/// With `link-mode = "symlink"`, uv leaves a wheel unpacked in its cache, and an environment only links to
/// it.
inline bool is_in_unpacked_wheel(const fs::path& programs) {
  return programs.native().ends_with(".data/scripts");
}

inline fs::path bundled_libraries_folder(const fs::path& programs) {
  return programs.parent_path() / (is_in_unpacked_wheel(programs) ? "data" : "") / "libexec/gatehouse";
}

}  // namespace gatehouse
