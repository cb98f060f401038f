#pragma once

// Starting a program, which Linux and macOS do differently.

#include <sys/types.h>

#include "base/files.hpp"
#include "base/text.hpp"

namespace gatehouse {

/// No child inherits either end, unless it is given one.
struct Pipe {
  File reader;
  File writer;

  Pipe();
};

struct SpawnRequest {
  fs::path program;
  const Strings& arguments;
  const Strings& environment;
  /// Empty for the current folder.
  const fs::path& folder;
  /// `files[n]` becomes the child's descriptor n. Null stands for /dev/null.
  const std::vector<const File*>& files;
  /// The process group that the child joins, or 0 for a new one.
  std::optional<pid_t> group;
};

/// Returns once the program runs. Throws Blocked if it cannot start.
pid_t spawn(const SpawnRequest& request);

}  // namespace gatehouse
