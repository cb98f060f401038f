#pragma once

// Python source as tokens. It needs no Python, so that finding what a change affects starts no program.

#include <set>

#include "base/text.hpp"

namespace gatehouse::kernels::python {

using Tokens = std::span<const std::string_view>;
using Names = std::set<std::string_view>;
/// As in `tl.math.exp`.
using DottedName = Views;

/// A line together with those that brackets, strings or backslashes join to it. It has no comments.
struct Line {
  Views tokens;
  /// From the start of its first line to its last token.
  std::string_view text;
  /// From 1.
  size_t first = 0;
  size_t last = 0;
  /// How many blocks it lies in.
  size_t depth = 0;

  std::string_view indentation() const { return text.substr(0, offset_in(text, tokens.front())); }
  /// The name after `def` or `class`, or an empty string.
  std::string_view defined_name() const;
  bool starts_function() const { return !defined_name().empty() && tokens.front() != "class"; }
  bool is_docstring() const;
};

/// The result points into `source`. Any text gives a result.
std::vector<Line> lines_of(std::string_view source);

bool is_name(std::string_view token);
bool is_string(std::string_view token);
/// The parts between each `separator` that lies outside brackets. Empty parts are left out.
std::vector<Tokens> split_at(Tokens tokens, std::string_view separator);
/// What lies between the bracket at the start of `tokens` and the one that closes it.
Tokens inside_brackets(Tokens tokens);
/// The dotted name at the start of `tokens`.
DottedName dotted_name_at(Tokens tokens);

/// The parameters of a line that starts a function, each with its annotation and default.
std::vector<Tokens> parameters_of(const Line& line);
/// The variables that a line assigns to. For `a.b = 1` and `a[0] = 1`, that is `a`.
Names assigned_names(const Line& line);
/// The names that `tokens` read, without keyword arguments and the variables of lambdas and comprehensions.
std::vector<DottedName> names_read(Tokens tokens);

/// One name that an import binds.
struct Import {
  /// The dots at the start of a relative import.
  size_t level = 0;
  DottedName module{};
  /// What `from` takes from the module, which may be "*". Empty for a plain import.
  std::string_view member{};
  /// What follows `as`.
  std::string_view alias{};

  std::string_view bound_name() const {
    return !alias.empty() ? alias : !member.empty() ? member : module.at(0);
  }
  /// An import statement for this name alone.
  std::string text() const;
};

std::vector<Import> imports_of(const Line& line);

}  // namespace gatehouse::kernels::python
