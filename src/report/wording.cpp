#include "report/wording.hpp"

#include <array>

namespace gatehouse {

std::string_view verdict(Status status) {
  constexpr std::array words{"skipped", "passed", "warning", "blocked", "failed"};
  return words.at(static_cast<size_t>(status));
}

std::string verdict(const Result& result) {
  std::string text(verdict(result.status));
  if (result.cached) {
    text += " (cached)";
  } else if (result.duration) {
    const int64_t tenths = result.duration->count() / 100;
    text += concat(" (", tenths / 10, '.', tenths % 10, " s)");
  } else if (result.status == Status::skipped && result.findings.empty()) {
    text += " (its paths did not change)";
  }
  return text;
}

std::string place(const Finding& finding) {
  if (!finding.part.empty()) {
    return concat(finding.part, finding.line > 0 ? concat(", line ", finding.line) : "", ": ");
  }
  if (!finding.path.empty()) {
    return concat(finding.path, finding.line > 0 ? concat(':', finding.line) : "", ": ");
  }
  const std::string line = finding.line > 0 ? concat("line ", finding.line, ": ") : "";
  return finding.commit ? concat("commit ", finding.commit->abbreviated(), line.empty() ? ": " : ", ", line)
                        : line;
}

std::string whole_message(const Finding& finding) {
  return concat(finding.path.empty() ? place(finding) : "", finding.blocks ? "blocked: " : "",
                finding.message, finding.hint.empty() ? "" : "\nhint: ", finding.hint);
}

bool has_details(const Result& result) {
  return !result.findings.empty() ||
         std::ranges::any_of(result.tables, [](const Table& table) { return !table.rows.empty(); });
}

std::string bar_of(const Table& table, size_t row) {
  constexpr size_t longest_bar = 20;
  constexpr std::array eighths{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  if (row == 0 || table.bars.empty() || table.bars[row - 1] == 0) {
    return "";
  }
  const size_t length =
      std::max<size_t>(table.bars[row - 1] * longest_bar * eighths.size() / std::ranges::max(table.bars), 1);
  return join(Views(length / eighths.size(), "█"), "") + eighths[length % eighths.size()];
}

std::string abridged(std::string_view text, size_t most) {
  const size_t kept = (most - 3) / 2;
  return text.size() <= most ? std::string(text)
                             : concat(text.substr(0, kept), "...", text.substr(text.size() - kept));
}

}  // namespace gatehouse
