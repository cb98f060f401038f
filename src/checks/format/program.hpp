#pragma once

#include <variant>

#include "checks/format/formatter.hpp"
#include "engine/rule.hpp"

namespace gatehouse::format {

/// A formatter as this machine has it.
struct Program {
  fs::path path;
  /// Changes with the program's version.
  std::string identity;
};

/// The program, or else why it cannot be used: it is missing, or is not the version that the policy pins.
std::variant<Program, Finding> locate(const Formatter& formatter, const fs::path& root, const Cache& cache);

/// As "14.0.6"; empty if the formatter has no way to tell. Throws Blocked if it does not run.
std::string version_of(const Formatter& formatter, const fs::path& program, const fs::path& root);

}  // namespace gatehouse::format
