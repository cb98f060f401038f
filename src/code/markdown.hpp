#pragma once

// The one Markdown reader. It is the library `markdown`, so that a program which reads no Markdown does not
// link cmark-gfm.

#include <set>

#include "base/text.hpp"

namespace gatehouse::markdown {

/// The links, anchors and text of a Markdown file, as GitHub renders it.
struct Document {
  struct Span {
    std::string text;
    /// From 1.
    size_t line = 0;
    /// For a code span, the words of its sentence that come before it.
    std::string words_before{};
  };

  /// The targets of links and images, in Markdown or HTML.
  std::vector<Span> links;
  /// The code spans that are not the text of a link.
  std::vector<Span> code_spans;
  /// Each paragraph, heading or table cell, without markup and code. Line breaks are kept.
  std::vector<Span> prose;
  /// Normalised with normalize_anchor().
  std::set<std::string> anchors;
};

Document parse(std::string_view text);

/// Converts to lower case and removes the invisible variation selector that follows some emoji.
std::string normalize_anchor(std::string_view anchor);

/// One line of the source.
struct Line {
  enum class Kind { text, fence, code };

  Kind kind = Kind::text;
  /// The line without its HTML comments.
  std::string text;
  /// The parts of the line that are inside HTML comments.
  Strings comments{};
};

/// Splits `text` into lines, and marks fenced code blocks and HTML comments.
std::vector<Line> parse_lines(std::string_view text);

enum class CodeSpans { keep, remove };

/// What the author states, as opposed to quotes or hides: the source without fenced code blocks and HTML
/// comments. Every remaining line keeps its number.
std::string without_code_and_comments(std::string_view text, CodeSpans spans = CodeSpans::keep);

/// A heading, list item or line, for the rules that check a document's sections and lists.
struct Block {
  enum class Kind { heading, item, text, code, comment };

  Kind kind = Kind::text;
  /// Without its marker. An item includes its continuation lines; text and code come line by line.
  std::string text;
  /// From 1.
  size_t line = 0;
  /// A heading's level, from 1. For any other block, its indent.
  size_t depth = 0;
};
using Blocks = std::vector<Block>;

enum class Syntax { markdown, restructured_text };

/// The heading levels given to a line that is all bold or all italic, which people use as a heading.
inline constexpr size_t bold_level = 20;
inline constexpr size_t italic_level = 21;

/// This is more lenient than GitHub: a heading counts even directly below an HTML tag.
Blocks outline_of(std::string_view text, Syntax syntax = Syntax::markdown);

/// The words of a text in lower case, without the targets of its links.
Strings words_in(std::string_view text);
/// The same words on one line. It is equal for texts that differ only in their formatting.
inline std::string plain_words(std::string_view text) {
  return join(words_in(text), " ");
}
/// The share of their words that two texts have in common, from 0 to 1.
double similarity(Strings left, Strings right);

}  // namespace gatehouse::markdown
