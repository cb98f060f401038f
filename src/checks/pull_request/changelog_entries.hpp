#pragma once

#include "code/markdown.hpp"

namespace gatehouse::pull_request {

/// One item of a changelog.
struct Entry {
  std::string text;
  size_t line = 0;
  /// The headings between its release and itself, outermost first.
  Strings sections{};
  /// The heading of its release; or empty.
  std::string release{};
};

/// `path` tells the markup. An item within another is an entry of its own.
std::vector<Entry> entries_in(std::string_view changelog, std::string_view path);

/// Code, links, abbreviations and version numbers end no sentence, and references after the last one add
/// none.
size_t count_sentences(std::string_view text);

}  // namespace gatehouse::pull_request
