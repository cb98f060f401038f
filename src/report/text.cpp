#include "report/text.hpp"

#include "policy/gate.hpp"
#include "report/terminal.hpp"
#include "report/wording.hpp"
#include "settings/workflows.hpp"

namespace gatehouse {
namespace {

constexpr size_t max_findings = 20;
constexpr size_t max_detail_lines = 40;
constexpr size_t max_detail_line_bytes = 400;
constexpr size_t max_table_rows = 60;
constexpr size_t max_cell_bytes = 48;

enum class Colour { none = 0, bold = 1, dim = 2, red = 31, green = 32, yellow = 33, cyan = 36 };

std::string paint(std::string_view text, Colour colour, TextStyle style) {
  return style.colour && colour != Colour::none && !text.empty()
             ? concat("\x1b[", static_cast<int>(colour), 'm', printable(text), "\x1b[0m")
             : printable(text);
}

std::string render_detail(std::string_view detail, TextStyle style) {
  const bool is_diff = detail.starts_with("@@");
  const Views lines = split(detail, '\n');
  std::string text;
  for (std::string_view line : std::span(lines).first(std::min(lines.size(), max_detail_lines))) {
    const Colour colour = !is_diff                ? Colour::none
                          : line.starts_with('-') ? Colour::red
                          : line.starts_with('+') ? Colour::green
                          : line.starts_with('@') ? Colour::cyan
                                                  : Colour::none;
    const bool is_cut = line.size() > max_detail_line_bytes;
    line = line.substr(0, max_detail_line_bytes);
    line.remove_suffix(line.ends_with('\r') ? 1 : 0);
    text += concat("    ", paint(line, colour, style), is_cut ? " ...\n" : "\n");
  }
  if (lines.size() > max_detail_lines) {
    text += concat("    ... and ", pluralize(lines.size() - max_detail_lines, "more line"), '\n');
  }
  return text;
}

/// Marks a finding that is less severe than the status in its rule's heading.
std::string_view severity_prefix(const Finding& finding, Status status) {
  if (finding.blocks) {
    return status == Status::fail ? "blocked: " : "";
  }
  return finding.level == Level::warn && status > Status::warn ? "warning: " : "";
}

std::string render_findings(const Result& result, TextStyle style) {
  const std::vector<Finding>& findings = result.findings;
  const size_t shown = std::min(findings.size(), max_findings);
  std::string text;
  for (size_t i = 0; i < shown; ++i) {
    const Finding& finding = findings[i];
    text +=
        concat("  ", paint(location_prefix(finding), Colour::bold, style),
               severity_prefix(finding, result.status), printable(finding.message),
               finding.level == Level::note ? "" : paint(concat(" [", finding.code, ']'), Colour::dim, style),
               '\n', render_detail(finding.detail, style));
    if (i + 1 == shown && findings.size() > shown) {
      text += concat("  ... and ", pluralize(findings.size() - shown, "more finding"), '\n');
    }
    if (!finding.hint.empty() && (i + 1 == shown || findings[i + 1].hint != finding.hint)) {
      text += concat("  ", paint("hint:", Colour::cyan, style), ' ', printable(finding.hint), '\n');
    }
  }
  return text;
}

std::string render_table(const Table& table, TextStyle style) {
  const size_t shown = table.is_whole ? table.rows.size() : std::min(table.rows.size(), max_table_rows + 1);
  std::vector<Strings> rows(shown);
  std::map<size_t, size_t> widths;
  for (size_t row = 0; row < shown; ++row) {
    for (const std::string& cell : table.rows[row]) {
      size_t& width = widths[rows[row].size()];
      const std::string_view margin =
          rows[row].empty() && !table.margins.empty() ? std::string_view(table.margins[row]) : "";
      rows[row].push_back(concat(margin, printable(table.is_whole ? cell : abridged(cell, max_cell_bytes))));
      width = std::max(width, character_count(rows[row].back()));
    }
  }
  std::string text = table.title.empty() ? "" : concat("  ", paint(table.title, Colour::bold, style), '\n');
  for (size_t row = 0; row < shown; ++row) {
    std::string line;
    for (size_t column = 0; column < rows[row].size(); ++column) {
      const std::string& cell = rows[row][column];
      const std::string padding(widths[column] - character_count(cell), ' ');
      line += concat("  ", column < table.name_columns ? cell + padding : padding + cell);
    }
    const std::string bar = bar_of(table, row);
    text += concat(paint(table.name_columns < rows[row].size() ? line : trim_end(line),
                         row == 0 ? Colour::dim : Colour::none, style),
                   bar.empty() ? "" : "  ", bar, '\n');
  }
  if (table.rows.size() > shown) {
    text += concat("  ... and ", pluralize(table.rows.size() - shown, "more row"),
                   "; `--format json` has them all\n");
  }
  return text;
}

}  // namespace

std::string render_text(const Report& report, TextStyle style) {
  constexpr std::array colours{Colour::dim, Colour::green, Colour::yellow, Colour::yellow, Colour::red};
  std::string text;
  for (const Result& result : report.results) {
    if (style.lists_passes || has_details(result)) {
      text += concat(paint(result.rule, Colour::bold, style), ": ",
                     paint(status_text(result), colours.at(static_cast<size_t>(result.status)), style), '\n',
                     result.summary.empty() ? "" : concat("  ", printable(result.summary), '\n'),
                     render_findings(result, style));
      for (const Table& table : result.tables) {
        text +=
            concat(result.tables.size() > 1 && !table.rows.empty() ? "\n" : "", render_table(table, style));
      }
    }
  }
  return text;
}

Strings passed_gates(const Report& report) {
  Strings passes;
  Strings lines;
  for (const Result& result : report.results) {
    const bool has_run = is_gate_id(result.rule) || result.duration ||
                         (result.rule == WorkflowsSettings::id && !result.summary.empty());
    if (result.status == Status::pass && !has_details(result) && has_run) {
      (result.summary.empty() ? passes : lines)
          .push_back(concat(result.rule, ' ', status_text(result), result.summary.empty() ? "" : ": ",
                            printable(result.summary)));
    }
  }
  if (!passes.empty()) {
    lines.insert(lines.begin(), join(passes, ", "));
  }
  return lines;
}

}  // namespace gatehouse
