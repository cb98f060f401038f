#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "base/files.hpp"
#include "base/text.hpp"

namespace gatehouse {

/// A variable of this process; empty if unset.
std::string_view env_value(const char* name);

/// Whether it is set, and not to "0" or "false".
bool is_switched_on(const char* name);
bool is_in_actions();

/// All that `gh` reads, in the order in which they count. The first two are not for GitHub's own servers.
inline constexpr std::array github_token_variables{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN",
                                                   "GH_TOKEN", "GITHUB_TOKEN"};

/// The variables that a child process gets.
class Environment {
 public:
  static Environment current();
  /// Without what git exports to a hook: with it, a child's own git calls would write to the user's
  /// repository.
  static Environment without_git();
  /// The same without GitHub's tokens, for a program that may run the repository's code.
  static Environment for_tools();

  std::optional<std::string_view> get(std::string_view name) const;
  Environment& set(std::string_view name, std::string_view value);
  Environment& unset(std::string_view name);
  /// "NAME=value" for each variable.
  const Strings& entries() const { return entries_; }

  /// Looks `name` up on PATH, unless it holds a slash.
  std::optional<fs::path> find_program(std::string_view name) const;

 private:
  Strings entries_;
};

bool is_executable(const fs::path& path);

/// Text that changes whenever the file behind `path` is replaced or edited. It does not read the file.
std::string file_identity(const fs::path& path);
/// The same for a file, or for the files directly in a folder. Walking all of node_modules would take too
/// long, but a package manager keeps its records at the top.
std::string shallow_identity(const fs::path& path);

}  // namespace gatehouse
