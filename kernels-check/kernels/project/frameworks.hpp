#pragma once

#include "base/files.hpp"
#include "base/lazy.hpp"
#include "base/text.hpp"

namespace gatehouse::kernels {

/// What the user's Python has installed. A part that is not there is empty.
struct Frameworks {
  std::string python_headers;
  std::string torch_folder;
  std::string torch_version;
  std::string tvm_ffi_folder;
};

/// Asks the Python of a linked virtual environment, or else python3, without importing anything large.
Frameworks find_frameworks(const fs::path& root, const Strings& links);

/// The flags that the `depends` of a build.toml stand for, given the kernel's `own_flags`. What this machine
/// lacks adds none, and so shows as a missing header.
Strings framework_flags(const Lazy<Frameworks>& frameworks, const Strings& depends,
                        const std::string& stable_abi, const Strings& own_flags);

}  // namespace gatehouse::kernels
