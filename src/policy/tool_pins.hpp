#pragma once

// The policy's `tools`, and the lock file that fixes their dependencies.

#include <map>

#include "settings/tool.hpp"

namespace gatehouse {

constexpr std::string_view lock_file_name = ".gatehouse.lock";

/// The packages that are installed together, in one environment.
struct PackageSet {
  /// Sorted, as in "mypy==1.18.2".
  Strings requirements;
  /// Empty for any version.
  std::string python{};

  /// Its key in the lock file.
  std::string name() const;
  /// For messages.
  std::string description() const { return name().empty() ? "an environment with only Python" : name(); }
  auto operator<=>(const PackageSet&) const = default;
};

/// For the name of each set, the exact requirements of all its packages and their dependencies.
using ToolLock = std::map<std::string, Strings>;

/// Throws UsageError.
ToolLock parse_lock(std::string_view text);
std::string lock_text(const ToolLock& lock);

/// The package that a requirement names, in the index's normal spelling.
std::string package_name(std::string_view requirement);
/// Whether a requirement allows only one version.
bool is_exact(const std::string& requirement);
/// The package of the index that has this program, with its extras. Nothing if none is known.
std::optional<std::string> known_package(std::string_view program);

/// The environment that the definition of a formatter or linter asks for; nothing if it has none of its own.
template <typename Definition>
std::optional<PackageSet> packages_of(const Definition& definition) {
  return definition.with.is_set || !definition.python.empty()
             ? std::optional(PackageSet{definition.with, definition.python})
             : std::nullopt;
}

struct ToolPins {
  std::vector<ToolSettings> tools;
  ToolLock lock;

  static std::string package_of(const ToolSettings& tool);
  static PackageSet packages_for(const ToolSettings& tool);

  /// Null if the program is not pinned.
  const ToolSettings* find(std::string_view program) const;
  /// What to install for a program: its pin, and the packages of its `own` environment, which take
  /// precedence. Nothing if there is neither.
  std::optional<PackageSet> packages_for(std::string_view program,
                                         const std::optional<PackageSet>& own) const;
};

}  // namespace gatehouse
