#include "report/markdown.hpp"

#include <array>
#include <span>

#include "report/markup.hpp"
#include "report/terminal.hpp"
#include "report/wording.hpp"

namespace gatehouse {
namespace {

using namespace markup;

constexpr size_t max_quoted_lines = 25;
constexpr size_t longest_name = 120;

std::string overview_row(const Result& result) {
  const bool was_left_out = result.status == Status::skipped || result.status == Status::blocked;
  const bool gives_reason = was_left_out && result.summary.empty() && !result.findings.empty();
  // That a quick rule has passed before is no reason to edit a comment.
  const bool is_quick = result.cached && result.record().empty() && !is_gate_id(result.rule);
  return table_row({code_span(result.rule), is_quick ? std::string(verdict(result.status)) : verdict(result),
                    prose(gives_reason ? result.findings.front().message : result.summary)});
}

std::string list_item(const Finding& finding, bool with_hint) {
  const std::string where = place(finding);
  std::string text = concat("- **", finding.blocks ? "blocked" : name_of(finding.level), "** ",
                            where.empty() ? "" : code_span(where.substr(0, where.size() - 2)) + ": ",
                            prose(finding.message), '\n');
  if (!finding.detail.empty()) {
    const Views lines = split(finding.detail, '\n');
    Strings quoted;
    for (const std::string_view line : std::span(lines).first(std::min(lines.size(), max_quoted_lines))) {
      quoted.push_back(abridged(trim_end(line), longest_text));
    }
    text += code_block(quoted, "  ");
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
void add_section(const Result& result, size_t max_findings, Strings& parts) {
  parts.push_back(concat("\n#### ", escaped(result.rule), "\n\n"));
  const std::vector<Finding>& findings = result.findings;
  const size_t shown = std::min(findings.size(), max_findings);
  for (size_t i = 0; i < shown; ++i) {
    parts.push_back(list_item(findings[i], i + 1 == shown || findings[i + 1].hint != findings[i].hint));
  }
  if (findings.size() > shown) {
    parts.push_back(concat("- and ", pluralize(findings.size() - shown, "more finding"), '\n'));
  }
  for (const Table& table : result.tables) {
    add_table(table, parts);
  }
  if (!result.diagram.empty()) {
    parts.push_back(mermaid(result.diagram));
  }
}

}  // namespace

std::string render_markdown(const Report& report, const MarkdownStyle& style) {
  std::string text = concat("### ", escaped(style.title), ": ", verdict(report.status()), "\n\n");
  if (report.head) {
    text += concat("Commit ", report.head->abbreviated(),
                   report.base ? " against " + report.base->abbreviated() : "", ".\n\n");
  }
  if (report.results.empty()) {
    return text + "The policy has nothing to check here.\n";
  }
  Strings parts{"| Check | Result | What ran |\n| --- | --- | --- |\n"};
  std::ranges::transform(report.results, std::back_inserter(parts), overview_row);
  for (const Result& result : report.results) {
    // The overview has already said why a check was skipped.
    if (has_details(result) && (result.status != Status::skipped || !result.summary.empty())) {
      add_section(result, style.max_findings, parts);
    }
  }
  for (const std::string& part : parts) {
    if (text.size() + part.size() > style.max_bytes) {
      return text + "\nThe rest is left out for length; `--format json` has it all.\n";
    }
    text += part;
  }
  return text;
}

}  // namespace gatehouse
