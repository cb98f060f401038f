#pragma once

#include "model/result.hpp"

namespace gatehouse {

struct MarkdownStyle {
  /// If given, it follows "Gatehouse" in the heading.
  std::string job_name{};
  /// GitHub accepts up to 65,536 characters in a comment.
  size_t max_bytes = 60'000;
  /// For each check.
  size_t max_findings = 20;
};

/// The report for a pull request comment or a step summary. Text from the repository is escaped.
std::string render_markdown(const Report& report, const MarkdownStyle& style = {});

}  // namespace gatehouse
