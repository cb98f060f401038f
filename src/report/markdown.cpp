#include "report/markdown.hpp"

#include "policy/gate.hpp"
#include "report/markup.hpp"
#include "report/terminal.hpp"
#include "report/wording.hpp"

namespace gatehouse {
namespace {

using namespace markup;

constexpr size_t max_quoted_lines = 25;
constexpr size_t max_name_bytes = 120;

std::string overview_row(const Result& result) {
  const bool has_not_run = result.status == Status::skipped || result.status == Status::blocked;
  const bool gives_reason = has_not_run && result.summary.empty() && !result.findings.empty();
  // "(cached)" is left out for a quick rule, so that a second run does not have to edit the comment.
  const bool is_quick = result.cached && !result.data && !result.duration && !is_gate_id(result.rule);
  return table_row({code_span(result.rule),
                    is_quick ? std::string(status_text(result.status)) : status_text(result),
                    prose(gives_reason ? result.findings.front().message : result.summary)});
}

std::string list_item(const Finding& finding, bool with_hint) {
  const std::string where = location_of(finding);
  std::string text = concat("- **", finding.blocks ? "blocked" : name_of(finding.level), "** ",
                            where.empty() ? "" : code_span(where) + ": ", prose(finding.message), '\n');
  if (!finding.detail.empty()) {
    const Views lines = split(finding.detail, '\n');
    std::string quoted;
    for (const std::string_view line : std::span(lines).first(std::min(lines.size(), max_quoted_lines))) {
      quoted += abridged(trim_end(line), max_text_bytes) + '\n';
    }
    text += code_block(quoted, "  ");
  }
  return text + (with_hint && !finding.hint.empty() ? concat("  - Hint: ", prose(finding.hint), '\n') : "");
}

void add_table(const Table& table, Strings& parts) {
  for (size_t row = 0; row < table.rows.size(); ++row) {
    Strings cells = table.rows[row];
    for (size_t column = 0; row > 0 && column < table.name_columns; ++column) {
      cells[column] = code_span(abridged(cells[column], max_name_bytes));
    }
    Strings alignments(cells.size(), "---:");
    std::fill_n(alignments.begin(), table.name_columns, "---");
    if (!table.bars.empty()) {
      cells.push_back(bar_of(table, row));
      alignments.emplace_back("---");
    }
    parts.push_back(row > 0 ? table_row(cells)
                            : concat(parts.back().ends_with("\n\n") ? "" : "\n",
                                     table.title.empty() ? "" : concat("**", escaped(table.title), "**\n\n"),
                                     table_row(cells), table_row(alignments)));
  }
}

/// Mermaid reads "#35;" as the character with that number, and never as syntax.
std::string mermaid_label(std::string_view label) {
  Strings lines;
  for (const std::string_view line : split(label, '\n')) {
    std::string& text = lines.emplace_back();
    for (const char c : printable(abridged(line, max_name_bytes))) {
      const bool is_plain = is_alphanumeric(c) || includes(std::string_view(" ,-"), c) || !is_ascii(c);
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

/// Appends one result as several parts. The report is valid Markdown if it is cut after any of them.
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
  std::string text =
      concat("### Gatehouse", style.job_name.empty() ? "" : concat(" (", escaped(style.job_name), ')'), ": ",
             status_text(report.status()), "\n\n");
  if (report.head) {
    text += concat("Commit ", report.head->abbreviated(),
                   report.base ? " against " + report.base->abbreviated() : "", ".\n\n");
  }
  if (report.results.empty()) {
    return concat(text, nothing_to_check);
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
