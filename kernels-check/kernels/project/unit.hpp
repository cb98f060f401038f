#pragma once

#include <functional>
#include <memory>
#include <set>

#include "kernels/architecture.hpp"

namespace gatehouse::kernels {

/// Stand for the folders of one checkout, so that a command reads the same for every commit and worktree.
constexpr std::string_view source_mark = "@gatehouse-source@";
constexpr std::string_view build_mark = "@gatehouse-build@";

/// A path, or a text with paths, as the user should see it.
inline std::string shown_path(std::string_view text) {
  return replace_all(text, build_mark, "(build)");
}

/// A source and how it is compiled. A relative path starts at the repository's root.
struct Unit {
  std::string file;
  /// Tells apart the units of a file that is built several times.
  std::string target{};
  /// nvcc's options, less those for outputs and architectures. Paths are words of their own.
  Strings flags{};
  /// The project's own list. Empty if it has none.
  Architectures architectures{};
  /// The project builds it only for these, where it builds other units for others.
  bool is_restricted = false;
  /// Its build leaves out the architectures that a toolkit lacks.
  bool adapts_to_toolkit = false;
  std::string least_toolkit{};
  /// If set, the only files of the repository that its real build can see.
  std::shared_ptr<const std::set<std::string>> visible{};

  /// OptiX programs, for one, never go through ptxas.
  bool stops_at_ptx() const;
  bool needs_build_folder() const;
  /// Where its #include lines are looked up.
  Strings search_folders() const;
  /// What to build when these are asked for; with none, its own.
  Architectures choose(const Architectures& asked) const;
};

/// How to read the paths in a command.
struct PathReader {
  /// The path as a Unit holds it.
  std::function<std::string(const std::string&)> locate;
  /// The content of a response file.
  std::function<std::optional<std::string>(const std::string&)> read;
};

/// Adds nvcc arguments, other than the source, to the unit's flags and architectures. Throws Blocked if a
/// response file is missing.
void add_arguments(Unit& unit, const Strings& arguments, const PathReader& paths);

/// The word after each `option` in a unit's flags.
Strings values_of(const Strings& flags, std::string_view option);

}  // namespace gatehouse::kernels
