#pragma once

#include "base/text.hpp"

namespace gatehouse::code {

/// A piece of a document, as far as rules about its sections and lists need to know.
struct Block {
  enum class Kind { heading, item, text, code, comment };

  Kind kind = Kind::text;
  /// Without its marker. An item has the lines that continue it; text and code come line by line.
  std::string text;
  /// From 1.
  size_t line = 0;
  /// A heading's rank, from 1; else the indent.
  size_t depth = 0;
};
using Blocks = std::vector<Block>;

enum class Markup { markdown, restructured_text };

/// The ranks of a line that is all bold or all italic, which people use as a heading.
inline constexpr size_t bold_rank = 20;
inline constexpr size_t italic_rank = 21;

Blocks outline_of(std::string_view document, Markup markup = Markup::markdown);

/// The letters and digits of a text, in lower case and without its links' targets.
Strings words_in(std::string_view text);
/// The same on one line: equal for texts that differ only in their decoration.
inline std::string wording_of(std::string_view text) {
  return join(words_in(text), " ");
}
/// From 0 to 1: how many of their words two texts share.
double likeness(Strings left, Strings right);

}  // namespace gatehouse::code
