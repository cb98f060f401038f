#include "report/markdown.hpp"

#include <array>
#include <span>

#include "report/terminal.hpp"
#include "report/wording.hpp"

namespace gatehouse {
namespace {

/// GitHub takes 65,536 characters in a comment.
constexpr size_t most_markdown_bytes = 60'000;
constexpr size_t most_listed_findings = 20;
constexpr size_t most_quoted_lines = 25;
constexpr size_t longest_text = 400;
constexpr size_t longest_name = 120;

/// A run of backticks that `text` does not hold.
std::string fence_for(std::string_view text, size_t least) {
  std::string fence(least, '`');
  while (contains(text, fence)) {
    fence += '`';
  }
  return fence;
}

std::string code_span(std::string_view raw) {
  const std::string text = printable(raw);
  const std::string fence = fence_for(text, 1);
  const std::string_view gap = fence.size() > 1 ? " " : "";
  return text.empty() ? "" : concat(fence, gap, text, gap, fence);
}

std::string escaped(std::string_view raw) {
  std::string text;
  for (const char c : printable(raw)) {
    text += includes(std::string_view(R"(\`*_[]<>&~$!)"), c) ? concat('\\', c) : std::string(1, c);
    // GitHub finds mentions and issue numbers after it has taken the escapes away.
    text += c == '@' || c == '#' ? "&#8203;" : "";
  }
  return text;
}

/// The backtick that ends the command at the start of `text`. One within the shell's quotes does not.
size_t end_of_command(std::string_view text) {
  bool is_quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '`' && !is_quoted) {
      return i;
    }
    is_quoted = is_quoted != (text[i] == '\'');
    i += text[i] == '\\' && !is_quoted ? 1U : 0U;
  }
  return text.find('`');
}

/// Gatehouse's own sentences put commands between backticks.
std::string prose(std::string_view raw) {
  const std::string text = abridged(raw, longest_text);
  std::string marked;
  std::string_view rest = text;
  for (size_t start = 0; (start = rest.find('`')) != std::string_view::npos;) {
    const size_t length = end_of_command(rest.substr(start + 1));
    if (length == std::string_view::npos || contains(text, "``")) {
      return escaped(text);
    }
    marked += escaped(rest.substr(0, start)) + code_span(rest.substr(start + 1, length));
    rest.remove_prefix(start + length + 2);
  }
  return marked + escaped(rest);
}

std::string table_row(const Strings& cells) {
  std::string line = "|";
  for (const std::string& cell : cells) {
    line += concat(' ', replace_all(cell, "|", "\\|"), " |");
  }
  return line + '\n';
}

std::string overview_row(const Result& result) {
  const bool was_left_out = result.status == Status::skipped || result.status == Status::blocked;
  const bool gives_reason = was_left_out && result.summary.empty() && !result.findings.empty();
  return table_row({code_span(result.rule), verdict(result),
                    prose(gives_reason ? result.findings.front().message : result.summary)});
}

std::string list_item(const Finding& finding, bool with_hint) {
  const std::string where = place(finding);
  std::string text = concat("- **", finding.blocks ? "blocked" : name_of(finding.level), "** ",
                            where.empty() ? "" : code_span(where.substr(0, where.size() - 2)) + ": ",
                            prose(finding.message), '\n');
  if (!finding.detail.empty()) {
    const std::string fence = fence_for(finding.detail, 3);
    const Views lines = split(finding.detail, '\n');
    text += concat("  ", fence, '\n');
    for (const std::string_view line : std::span(lines).first(std::min(lines.size(), most_quoted_lines))) {
      text += concat("  ", printable(abridged(trim_end(line), longest_text)), '\n');
    }
    text += concat("  ", fence, '\n');
  }
  return text + (with_hint && !finding.hint.empty() ? concat("  - Hint: ", prose(finding.hint), '\n') : "");
}

void add_table(const Table& table, Strings& parts) {
  for (size_t row = 0; row < table.rows.size(); ++row) {
    Strings cells = table.rows[row];
    for (size_t column = 0; row > 0 && column < table.name_columns; ++column) {
      cells[column] = code_span(abridged(cells[column], longest_name));
    }
    Strings rule(cells.size(), "---:");
    std::fill_n(rule.begin(), table.name_columns, "---");
    if (!table.bars.empty()) {
      cells.push_back(bar_of(table, row));
      rule.emplace_back("---");
    }
    parts.push_back(row > 0 ? table_row(cells)
                            : concat(parts.back().ends_with("\n\n") ? "" : "\n",
                                     table.title.empty() ? "" : concat("**", escaped(table.title), "**\n\n"),
                                     table_row(cells), table_row(rule)));
  }
}

/// Mermaid reads "#35;" as the character with that number, and never as syntax.
std::string mermaid_label(std::string_view label) {
  Strings lines;
  for (const std::string_view line : split(label, '\n')) {
    std::string& text = lines.emplace_back();
    for (const char c : printable(abridged(line, longest_name))) {
      const bool is_plain = is_alphanumeric(c) || includes(std::string_view(" ,-"), c) || (c & 0x80) != 0;
      text += is_plain ? std::string(1, c) : concat('#', static_cast<int>(c), ';');
    }
  }
  return join(lines, "<br>");
}

std::string mermaid(const std::vector<Box>& boxes) {
  constexpr std::array strokes{"#8c959f", "#1a7f37", "#bf8700", "#bf8700", "#cf222e"};
  std::string text = "\n```mermaid\nflowchart BT\n";
  for (size_t i = 0; i < boxes.size(); ++i) {
    text += concat("  n", i, "[\"", mermaid_label(boxes[i].label), "\"]",
                   boxes[i].target ? concat(" --> n", *boxes[i].target) : "", '\n');
    text += concat("  style n", i, " stroke:", strokes.at(static_cast<size_t>(boxes[i].status)),
                   ",stroke-width:2px\n");
  }
  return text + "```\n";
}

/// Appends the parts of one result, each of which can be the last.
void add_section(const Result& result, Strings& parts) {
  parts.push_back(concat("\n#### ", escaped(result.rule), "\n\n"));
  const std::vector<Finding>& findings = result.findings;
  const size_t shown = std::min(findings.size(), most_listed_findings);
  for (size_t i = 0; i < shown; ++i) {
    parts.push_back(list_item(findings[i], i + 1 == shown || findings[i + 1].hint != findings[i].hint));
  }
  if (findings.size() > shown) {
    parts.push_back(concat("- and ", counted(findings.size() - shown, "more finding"), '\n'));
  }
  for (const Table& table : result.tables) {
    add_table(table, parts);
  }
  if (!result.diagram.empty()) {
    parts.push_back(mermaid(result.diagram));
  }
}

}  // namespace

std::string render_markdown(const Report& report) {
  std::string text = concat("### Gatehouse: ", verdict(report.status()), "\n\n");
  if (report.head) {
    text += concat("Commit ", report.head->brief(), report.base ? " against " + report.base->brief() : "",
                   ".\n\n");
  }
  if (report.results.empty()) {
    return text + "The policy has nothing to check here.\n";
  }
  Strings parts{"| Check | Result | What ran |\n| --- | --- | --- |\n"};
  std::ranges::transform(report.results, std::back_inserter(parts), overview_row);
  for (const Result& result : report.results) {
    // The overview has already said why a check was skipped.
    if (has_details(result) && (result.status != Status::skipped || !result.summary.empty())) {
      add_section(result, parts);
    }
  }
  for (const std::string& part : parts) {
    if (text.size() + part.size() > most_markdown_bytes) {
      return text + "\nThe rest is left out for length; `--format json` has it all.\n";
    }
    text += part;
  }
  return text;
}

}  // namespace gatehouse
