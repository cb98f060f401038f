#include "bench/sheet.hpp"

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "bench/numbers.hpp"
#include "bench/units.hpp"

namespace gatehouse::bench {
namespace {

constexpr size_t max_rows_above_figures = 100;
constexpr size_t max_columns = 1000;
constexpr size_t max_rows = 1'000'000;

class RowReader {
 public:
  RowReader(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  /// The next row that is neither blank nor a comment.
  std::optional<SheetRow> next() {
    while (!rest_.empty()) {
      SheetRow row{line_, {}};
      do {
        row.cells.push_back(cell());
      } while (take(separator_) && row.cells.size() <= max_columns);
      take('\r');
      take('\n');
      ++line_;
      while (!row.cells.empty() && row.cells.back().empty()) {
        row.cells.pop_back();
      }
      if (!row.cells.empty() && !is_comment(row)) {
        return row;
      }
    }
    return std::nullopt;
  }

  bool ended_in_quotes() const { return in_quotes_; }

 private:
  /// "#" also heads a column, and starts names such as "#1".
  static bool is_comment(const SheetRow& row) {
    return row[0].starts_with("# ") || row[0].starts_with("```") ||
           (row[0].starts_with('#') && row.cells.size() == 1);
  }

  bool take(char wanted) {
    const bool is_next = rest_.starts_with(wanted);
    rest_.remove_prefix(is_next ? 1 : 0);
    return is_next;
  }

  std::string cell() {
    static const Pattern padding(R"(^(?:\s|\xC2\xA0|\xEF\xBB\xBF)+|(?:\s|\xC2\xA0)+$)",
                                 Pattern::Encoding::bytes);
    while (take(' ')) {
    }
    // ="007" is how a cell is kept as text.
    rest_.remove_prefix(rest_.starts_with("=\"") ? 1 : 0);
    std::string text;
    in_quotes_ = take('"');
    while (!rest_.empty() && (in_quotes_ || !includes(std::string{separator_, '\r', '\n'}, rest_.front()))) {
      if (in_quotes_ && take('"') && !rest_.starts_with('"')) {
        in_quotes_ = false;
        continue;
      }
      line_ += rest_.front() == '\n' ? 1U : 0U;
      text += rest_.front();
      rest_.remove_prefix(1);
    }
    return std::ranges::all_of(text, is_ascii) ? std::string(trim(text)) : padding.replace_all(text, "");
  }

  std::string_view rest_;
  char separator_;
  size_t line_ = 1;
  bool in_quotes_ = false;
};

bool is_figure(const std::string& cell) {
  const auto number = WrittenNumber::in(cell);
  return number && (number->suffix.empty() || (number->suffix.size() < 8 && unit_in(number->suffix)));
}

struct Heading {
  bool names_figures = false;
  SheetRow row;

  auto rank() const { return std::pair(names_figures, row.cells.size()); }
};

Heading find_heading(std::string_view text, char separator,
                     const std::function<bool(const std::string&)>& names_figures) {
  Heading found;
  RowReader reader(text, separator);
  for (size_t count = 0; count < max_rows_above_figures; ++count) {
    const auto row = reader.next();
    const bool has_figure = row && std::ranges::any_of(row->cells, is_figure);
    if (!row || (found.names_figures && has_figure)) {
      break;
    }
    const Heading candidate{std::ranges::any_of(row->cells, names_figures), *row};
    // A row of units, or of a failed run, has no more names than the heading above it.
    const auto names = [](const SheetRow& one) {
      return std::ssize(one.cells) - std::ranges::count(one.cells, "");
    };
    if (!has_figure && row->cells.size() > 1 &&
        std::pair(candidate.names_figures, names(*row)) > std::pair(found.names_figures, names(found.row))) {
      found = candidate;
    }
  }
  return found;
}

/// A second row of the heading, such as ",-,ms".
void take_row_of_units(Sheet& sheet) {
  static const Pattern blank(R"([(\[]?-?[)\]]?)");
  const auto is_unit = [](const std::string& cell) { return !WrittenNumber::in(cell) && unit_in(cell); };
  if (sheet.rows.empty() || sheet.rows.front().cells.size() > sheet.heading.cells.size()) {
    return;
  }
  const Strings cells = sheet.rows.front().cells;
  if (!std::ranges::all_of(
          cells, [&](const std::string& cell) { return blank.matches_all_of(cell) || is_unit(cell); }) ||
      cells.size() < 2) {
    return;
  }
  for (size_t column = 0; column < cells.size(); ++column) {
    std::string& heading = sheet.heading.cells[column];
    heading += is_unit(cells[column]) && !unit_in(heading) ? ' ' + cells[column] : "";
  }
  sheet.rows.erase(sheet.rows.begin());
}

}  // namespace

Sheet read_sheet(std::string_view text, const std::string& source,
                 const std::function<bool(const std::string&)>& names_figures) {
  Sheet sheet;
  Heading best;
  for (const char separator : {',', ';', '\t', '|'}) {
    if (Heading heading = find_heading(text, separator, names_figures); heading.rank() > best.rank()) {
      best = std::move(heading);
      sheet.separator = separator;
    }
  }
  if (best.row.cells.empty()) {
    throw UsageError(concat(source,
                            " is neither JSON nor a table with a heading; write a row such as "
                            "`shape,time_ms` above the figures"));
  }
  sheet.heading = std::move(best.row);
  RowReader reader(text, sheet.separator);
  const Pattern ruling("[-:=]*");
  const auto is_ruling = [&ruling](const std::string& cell) { return ruling.matches_all_of(cell); };
  while (auto row = reader.next()) {
    if (row->cells.size() > max_columns || sheet.rows.size() >= max_rows) {
      throw UsageError(
          concat(source, " has more than ", max_rows, " rows or ", max_columns, " columns; write fewer"));
    }
    if (reader.ended_in_quotes()) {
      throw UsageError(concat(source, ':', row->line,
                              ": a quotation mark is never closed; see whether the file was cut short"));
    }
    if (row->line > sheet.heading.line && row->cells != sheet.heading.cells &&
        !std::ranges::all_of(row->cells, is_ruling)) {
      sheet.rows.push_back(std::move(*row));
    }
  }
  take_row_of_units(sheet);
  return sheet;
}

}  // namespace gatehouse::bench
