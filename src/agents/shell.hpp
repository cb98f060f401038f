#pragma once

// Reads a shell script as bash would, but runs nothing. Every branch, loop and function counts as taken.

#include <map>

#include "base/files.hpp"
#include "base/text.hpp"

namespace gatehouse::agents {

/// Stands in a word for what only running the script would show.
constexpr char unknown_part = '\x01';

inline bool is_known(std::string_view word) {
  return !includes(word, unknown_part);
}

struct ShellState {
  fs::path folder;
  /// A `cd` went to a place that is not known, and `folder` is where it came from.
  bool is_lost = false;
  /// Those that the script has set, or unset (nothing).
  std::map<std::string, std::optional<std::string>> variables{};
  /// How many scripts this one lies within.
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
void require_shallow(size_t depth);

/// Whether a word has the form NAME=value.
bool is_assignment(std::string_view word);

}  // namespace gatehouse::agents
