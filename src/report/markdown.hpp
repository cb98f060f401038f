#pragma once

#include <string>

#include "model/result.hpp"

namespace gatehouse {

struct MarkdownStyle {
  std::string title = "Gatehouse";
  /// GitHub takes 65,536 characters in a comment.
  size_t max_bytes = 60'000;
  /// For each check.
  size_t max_findings = 20;
};

/// What ran, what did not, and what was found, for a pull request. No text from the repository can become
/// markup or a mention.
std::string render_markdown(const Report& report, const MarkdownStyle& style = {});

}  // namespace gatehouse
