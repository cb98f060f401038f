#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/lists.hpp"

namespace gatehouse {

using Strings = std::vector<std::string>;
using Views = std::vector<std::string_view>;

/// Joins two lists of arguments.
inline Strings operator+(Strings left, const Strings& right) {
  append(left, right);
  return left;
}

/// Joins strings and integers into one string.
template <typename... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  const auto append = [&text]<typename Part>(const Part& part) {
    if constexpr (std::integral<Part> && !std::same_as<Part, char>) {
      text += std::to_string(part);
    } else {
      text += part;
    }
  };
  (append(parts), ...);
  return text;
}

template <typename Range>
std::string join(const Range& parts, std::string_view separator) {
  std::string text;
  std::string_view before;
  for (const auto& part : parts) {
    text.append(before).append(part);
    before = separator;
  }
  return text;
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// ASCII only, so that the user's locale never changes a verdict.
constexpr bool is_lower(char c) {
  return c >= 'a' && c <= 'z';
}
constexpr bool is_letter(char c) {
  return is_lower(c) || (c >= 'A' && c <= 'Z');
}
constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
constexpr bool is_alphanumeric(char c) {
  return is_letter(c) || is_digit(c);
}
constexpr bool is_identifier_byte(char c) {
  return is_alphanumeric(c) || c == '_';
}
constexpr bool is_space(char c) {
  return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

constexpr bool is_ascii(char c) {
  return static_cast<unsigned char>(c) < 0x80;
}

/// A digit, or part of a letter of any script.
constexpr bool is_word_byte(char c) {
  return is_alphanumeric(c) || !is_ascii(c);
}

/// In lower case. True for an empty text.
inline bool is_hexadecimal(std::string_view text) {
  return text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}
size_t character_count(std::string_view utf8);

std::string lower(std::string_view text);
/// The same for all scripts, where `text` is UTF-8.
std::string lower_unicode(std::string_view text);
std::string_view trim(std::string_view text);
std::string_view trim_end(std::string_view text);
std::string_view without_bom(std::string_view text);
std::string_view first_line(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// Where `part`, which lies in `text`, starts.
inline size_t offset_in(std::string_view text, std::string_view part) {
  return static_cast<size_t>(part.data() - text.data());
}

/// The line of `text` that it starts on, from 1.
inline size_t line_number_in(std::string_view text, std::string_view part) {
  return static_cast<size_t>(std::count(text.data(), part.data(), '\n')) + 1;
}

/// The pieces that `separator` ends or divides: "a,b," and "a,b" both give two.
Views split(std::string_view text, char separator);
/// Whether `word` is in a list that spaces divide.
bool is_one_of(std::string_view word, std::string_view list);
/// The lines of `text`, each with its line ending.
Views lines_with_endings(std::string_view text);
/// The runs of characters that `belongs` accepts.
Views runs_of(std::string_view text, bool (*belongs)(char));
/// The runs between white space.
Views split_words(std::string_view text);

/// As in the path of a URL: all but letters, digits and "/-._~" becomes %XX.
std::string percent_encoded(std::string_view text);
std::string percent_decoded(std::string_view text);

/// Nothing unless all of `text` is a whole number, 0 or more.
std::optional<uint32_t> parse_number(std::string_view text);
/// Nothing unless all of `text` is a decimal number as C writes it, which includes "nan" and "inf".
std::optional<double> parse_double(std::string_view text);

/// "1 file", "2 files".
std::string pluralize(size_t count, std::string_view noun);
/// "a, b and 3 more".
template <typename Names>
std::string join_first(const Names& names, size_t most) {
  const size_t shown = std::min(names.size(), most);
  return concat(join(std::span(names).first(shown), ", "),
                shown < names.size() ? concat(" and ", names.size() - shown, " more") : "");
}

/// "did you mean 'x'?" for a near miss, else the list of valid names.
std::string suggest(std::string_view wrong, const Strings& valid);

}  // namespace gatehouse
