#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace re2 {
class RE2;
}

namespace gatehouse {

/// A compiled RE2 expression. Matching takes linear time and is thread-safe.
class Pattern {
 public:
  /// As `bytes`, "." also matches what is not valid UTF-8.
  enum class Encoding { utf8, bytes };

  /// Throws UsageError if `expression` is not valid.
  explicit Pattern(const std::string& expression, Encoding encoding = Encoding::utf8);

  /// An expression that matches exactly `text`.
  static std::string literal(std::string_view text);

  bool matches_all_of(std::string_view text) const;
  bool occurs_in(std::string_view text) const;
  /// The first match within `text`, or its first group if the expression has one.
  std::optional<std::string_view> find(std::string_view text) const;
  /// The groups of the first match, empty for those that took no part; nothing if there is no match.
  std::optional<Views> groups(std::string_view text) const;
  /// The groups of every match.
  std::vector<Views> all_groups(std::string_view text) const;
  /// The same by name. Digits at the end of a name are dropped, so that alternatives can share a name.
  std::vector<std::map<std::string, std::string_view>> all_named_groups(std::string_view text) const;
  /// Every match that is not empty, as parts of `text`.
  Views matches(std::string_view text) const;
  /// `replacement` may name groups as \1.
  std::string replace_all(std::string text, const std::string& replacement) const;

 private:
  /// Moves `position` past the match.
  std::optional<Views> next_groups(std::string_view text, size_t& position) const;

  std::shared_ptr<const re2::RE2> compiled_;
};

/// A Pattern for text that need not be valid UTF-8.
struct BytePattern : Pattern {
  explicit BytePattern(const std::string& expression) : Pattern(expression, Encoding::bytes) {}
};

/// What a user's `expression` is to be tried on. CRLF and a BOM are taken out, so that `^`, `$` and `\s` work
/// alike on every file. If the expression spells one of them out, the text as it is comes too.
Strings forms_to_search(std::string_view text, std::string_view expression);

/// A program's output without its terminal escape sequences.
std::string without_colours(std::string_view output);

}  // namespace gatehouse
