#pragma once

// This is all in a header, and uses only the C library, so that the launchers stay tiny.

#include <array>
#include <climits>
#include <cstdint>
#include <cstdlib>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#else
#include <sys/auxv.h>
#endif

namespace gatehouse {

/// Finds the file of the running program, with links resolved. Call it before changing the current folder.
inline bool find_own_path(std::array<char, PATH_MAX>& path) {
#ifdef __APPLE__
  std::array<char, PATH_MAX> started{};
  uint32_t size = started.size();
  return _NSGetExecutablePath(started.data(), &size) == 0 &&
         ::realpath(started.data(), path.data()) != nullptr;
#else
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the system gives the address as a number.
  return ::realpath(reinterpret_cast<const char*>(::getauxval(AT_EXECFN)), path.data()) != nullptr;
#endif
}

}  // namespace gatehouse
