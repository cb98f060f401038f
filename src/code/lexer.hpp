#pragma once

#include "code/language.hpp"

namespace gatehouse::code {

/// The comments and docstrings of a whole file, in order, as parts of `text`. Takes linear time on any input.
Views comments_in(std::string_view text, const Language& language);

/// The strings that span lines, and the here-documents. Docstrings are not included.
Views long_strings_in(std::string_view text, const Language& language);

/// `text` with spaces in place of its comments. Line breaks stay.
std::string without_comments(std::string_view text, const Language& language);

struct Line {
  enum class Kind : uint8_t { blank, comment, code };

  /// Without the space around it.
  std::string_view text;
  Kind kind = Kind::blank;
};

/// The lines as git numbers them. If the language is null, every line that is not blank is code.
std::vector<Line> lines_of(std::string_view text, const Language* language);

}  // namespace gatehouse::code
