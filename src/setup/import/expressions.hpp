#pragma once

// Translates Python's regular expressions for RE2.

#include "base/text.hpp"

namespace gatehouse::setup {

/// RE2's spelling of the same expression. It may still have parts that RE2 lacks.
std::string respelled(std::string_view python);
/// Returns `expression` if RE2 can read it. Throws NotImportable.
std::string checked_expression(std::string expression);

/// pygrep searches one line at a time, but a banned pattern searches the whole text.
std::string limited_to_one_line(std::string_view expression);

/// Expressions of which one matches wherever `expression` does. A short one stays whole.
Strings readable_alternatives(const std::string& expression);

/// An expression of the form ^PREFIX(?!REFUSED)REST, as two that RE2 can read.
struct LookAhead {
  std::string required;
  std::string refused;
};
std::optional<LookAhead> split_look_ahead(const std::string& expression);

}  // namespace gatehouse::setup
