#pragma once

// Reads a shell script as bash would, but runs nothing. Every branch, loop and function counts as taken.

#include <map>

#include "base/files.hpp"
#include "base/text.hpp"

namespace gatehouse::agents {

/// Replaces the part of a word that only running the script would show.
constexpr char unknown_value = '\x01';

inline bool is_known(std::string_view word) {
  return !includes(word, unknown_value);
}

struct ShellState {
  fs::path folder;
  /// A `cd` went to an unknown folder, and `folder` is the one before it.
  bool folder_is_unknown = false;
  /// The variables that the script has set. Those that it has unset have no value.
  std::map<std::string, std::optional<std::string>> variables{};
  /// How deeply this script is nested in others.
  size_t depth = 0;
};

struct SimpleCommand {
  /// Expanded and unquoted. A command that only assigns or redirects has none.
  Strings words{};
  /// The NAME=value words before them.
  Strings assignments{};
  /// The files that output is redirected to.
  Strings written{};
  /// Its standard input, as far as that is known.
  std::string input{};
};

/// Returns what the command prints, as far as that is known.
using Executor = std::function<std::string(const SimpleCommand&, ShellState&)>;

/// Gives each command to `execute` in turn, and returns their output. Throws UsageError past the limits on
/// nesting and size.
std::string interpret(std::string_view script, ShellState& state, const Executor& execute);

/// Throws UsageError past the limit on nesting.
void check_nesting_depth(size_t depth);

/// Whether a word has the form NAME=value.
bool is_assignment(std::string_view word);

}  // namespace gatehouse::agents
