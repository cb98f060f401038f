#include "report/wording.hpp"

namespace gatehouse {

std::string_view status_text(Status status) {
  constexpr std::array words{"skipped", "passed", "warning", "blocked", "failed"};
  return words.at(static_cast<size_t>(status));
}

std::string status_text(const Result& result) {
  std::string text(status_text(result.status));
  if (result.cached) {
    text += " (cached)";
  } else if (result.duration) {
    const int64_t tenths = result.duration->count() / 100;
    text += concat(" (", tenths / 10, '.', tenths % 10, " s)");
  } else if (result.status == Status::skipped && result.findings.empty()) {
    text += result.summary.empty() ? " (its paths did not change)" : "";
  }
  return text;
}

std::string location_of(const Finding& finding) {
  if (finding.part.empty() && !finding.path.empty()) {
    return concat(finding.path, finding.line > 0 ? concat(':', finding.line) : "");
  }
  const std::string text =
      finding.part.empty() && finding.commit ? "commit " + finding.commit->abbreviated() : finding.part;
  return finding.line > 0 ? concat(text, text.empty() ? "" : ", ", "line ", finding.line) : text;
}

std::string location_prefix(const Finding& finding) {
  const std::string location = location_of(finding);
  return location.empty() ? "" : location + ": ";
}

std::string message_with_hint(const Finding& finding) {
  return concat(finding.path.empty() ? location_prefix(finding) : "", finding.blocks ? "blocked: " : "",
                finding.message, finding.hint.empty() ? "" : "\nhint: ", finding.hint);
}

bool has_details(const Result& result) {
  return !result.findings.empty() ||
         std::ranges::any_of(result.tables, [](const Table& table) { return !table.rows.empty(); });
}

std::string bar_of(const Table& table, size_t row) {
  constexpr size_t max_bar_width = 20;
  constexpr std::array eighths{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  if (row == 0 || table.bars.empty() || table.bars[row - 1] == 0) {
    return "";
  }
  const size_t length = std::max<size_t>(
      table.bars[row - 1] * max_bar_width * eighths.size() / std::ranges::max(table.bars), 1);
  return join(Views(length / eighths.size(), "█"), "") + eighths[length % eighths.size()];
}

std::string abridged(std::string_view text, size_t max_bytes) {
  const size_t kept = (max_bytes - 3) / 2;
  return text.size() <= max_bytes ? std::string(text)
                                  : concat(text.substr(0, kept), "...", text.substr(text.size() - kept));
}

}  // namespace gatehouse
