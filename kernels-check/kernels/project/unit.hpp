#pragma once

#include <functional>
#include <memory>
#include <set>

#include "kernels/architecture.hpp"

namespace gatehouse::kernels {

/// Placeholders for the folders of a checkout, so that a command is the same for every commit and worktree.
constexpr std::string_view source_placeholder = "@gatehouse-source@";
constexpr std::string_view build_placeholder = "@gatehouse-build@";

/// A path, or a text that contains paths, as the user should see it.
inline std::string display_path(std::string_view text) {
  return replace_all(text, build_placeholder, "(build)");
}

/// A translation unit: a source and how it is compiled. Relative paths start at the repository's root.
struct Unit {
  std::string file;
  /// Tells apart the units of a file that is built several times.
  std::string target{};
  /// nvcc's options, except those for outputs and architectures. Each path is a separate item.
  Strings flags{};
  /// The architectures that the project builds it for. Empty if the project names none.
  Architectures architectures{};
  /// The project builds it only for `architectures`, although it builds other units for other ones.
  bool is_restricted = false;
  /// Its build leaves out the architectures that the toolkit does not support.
  bool adapts_to_toolkit = false;
  /// Only for a build.toml: the oldest CUDA version that it accepts, and the only files that its build sees.
  std::string minimum_toolkit{};
  std::shared_ptr<const std::set<std::string>> visible_files{};
  /// Set if `file` is a header that is compiled on its own: the code that follows its #include.
  std::optional<std::string> wrapper{};

  /// It stands for a Triton kernel in `file`.
  bool is_triton() const { return file.ends_with(".py"); }
  /// Some units, such as OptiX programs, never go through ptxas.
  bool stops_at_ptx() const;
  /// False for plain C++.
  bool compiles_device_code() const;
  bool needs_build_folder() const;
  /// The folders in which its flags make the compiler search for headers.
  Strings search_folders() const;
  /// The architectures to build when `requested` are asked for. If none are, its own.
  Architectures select_architectures(const Architectures& requested) const;

  /// Only the units of CMake and setup.py are cached.
  static auto members(auto& self) {
    return std::tie(self.file, self.target, self.flags, self.architectures, self.is_restricted,
                    self.adapts_to_toolkit);
  }
};

/// How to interpret the paths in a command line.
struct PathReader {
  /// Converts a path to the form that a Unit holds.
  std::function<std::string(const std::string&)> locate;
  /// Gives the content of a response file.
  std::function<std::optional<std::string>(const std::string&)> read;
};

/// Adds nvcc arguments, which must not include the source, to the unit's flags and architectures. Throws
/// Blocked if a response file is missing.
void add_arguments(Unit& unit, const Strings& arguments, const PathReader& paths);

/// The item after each `option` in `flags`.
Strings values_of(const Strings& flags, std::string_view option);

}  // namespace gatehouse::kernels
