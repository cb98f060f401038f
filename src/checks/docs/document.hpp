#pragma once

#include <set>

#include "base/text.hpp"

namespace gatehouse::docs {

/// What a Markdown file holds, as GitHub reads it.
struct Document {
  struct Mention {
    std::string text;
    /// From 1.
    size_t line = 0;
    /// For a code span, the words of its sentence that come before it.
    std::string lead{};
  };

  /// The targets of links and images, in Markdown or HTML.
  std::vector<Mention> links;
  /// Those that are not the text of a link.
  std::vector<Mention> code_spans;
  /// Each paragraph, heading or cell, without markup and code. Its line breaks are the source's.
  std::vector<Mention> prose;
  /// As plain_anchor() gives them.
  std::set<std::string> anchors;
};

Document parse_markdown(std::string_view text);

/// In lower case, and without the invisible selector that follows some emoji.
std::string plain_anchor(std::string_view anchor);

}  // namespace gatehouse::docs
