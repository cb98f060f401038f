#pragma once

#include "agents/shell.hpp"

namespace gatehouse::agents {

/// Separates the values of a loop's variable. Each becomes a word of its own, even in quotes.
constexpr char value_separator = '\x02';

/// A word of a script while it is read. It may turn into several, or none.
class Word {
 public:
  enum class Quoting { bare, quoted };

  void add(std::string_view text, Quoting quoting);
  /// The result of an expansion, which a shell splits at spaces unless it is quoted.
  void add_expanded(std::string_view text, Quoting quoting);

  /// The word without splitting, as in an assignment.
  const std::string& whole() const { return whole_; }
  bool has_quotes() const { return has_quotes_; }
  /// With braces and globs expanded in `folder`.
  Strings fields(const fs::path& folder) const;

 private:
  struct Field {
    std::string text;
    /// The same for glob(), where what was quoted is escaped.
    std::string pattern;
    bool has_wildcard = false;
    bool exists = false;
  };

  std::vector<Field> fields_{1};
  std::string whole_;
  bool has_quotes_ = false;
};

/// The value of `${expression}`.
std::string value_of(std::string_view expression, const ShellState& state);

}  // namespace gatehouse::agents
