#include "bench/table.hpp"

#include "base/error.hpp"
#include "base/pattern.hpp"

namespace gatehouse::bench {
namespace {

constexpr size_t max_rows_above_numbers = 100;
constexpr size_t max_columns = 1000;
constexpr size_t max_rows = 1'000'000;

bool is_number(const std::string& cell) {
  const auto number = CellNumber::parse(cell);
  return number && (number->suffix.empty() || (number->suffix.size() < 8 && unit_in(number->suffix)));
}

bool starts_with_bullet(const Row& row) {
  static const BytePattern bullet(R"(^(?:[-*+>]|\xE2\x80\xA2|\d+[.)]) +\S)");
  return bullet.occurs_in(row[0]);
}

bool has_number_after_name(const Row& row) {
  return std::any_of(row.cells.begin() + 1, row.cells.end(), is_number);
}

/// A sentence below a table may have commas too. In Markdown, it lacks the bar that the heading starts with.
bool is_prose(const Row& row, const CellTable& table) {
  const bool lacks_bar =
      table.separator == '|' && table.heading[0].empty() && !row[0].empty() && !is_number(row.cells[0]);
  return (lacks_bar && row.cells.size() == 1) ||
         (starts_with_bullet(row) && (lacks_bar || row.cells.size() != table.heading.cells.size()));
}

class RowReader {
 public:
  RowReader(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  /// The next row that is neither blank nor a comment.
  std::optional<Row> next() {
    while (!rest_.empty()) {
      Row row{line_, {}};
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
  /// "#" does not always start a comment: it can be a heading, or start a name such as "#1".
  static bool is_comment(const Row& row) {
    return row[0].starts_with("# ") || row[0].starts_with("```") ||
           (row[0].starts_with('#') && row.cells.size() == 1) ||
           (starts_with_bullet(row) && (!has_number_after_name(row) || contains(row[0], ": ")));
  }

  bool take(char wanted) {
    const bool is_next = rest_.starts_with(wanted);
    rest_.remove_prefix(is_next ? 1 : 0);
    return is_next;
  }

  std::string cell() {
    static const BytePattern padding(R"(^(?:\s|\xC2\xA0|\xEF\xBB\xBF)+|(?:\s|\xC2\xA0)+$)");
    while (take(' ')) {
    }
    // Spreadsheets write ="007" to keep a cell as text.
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

struct Heading {
  bool has_metric = false;
  Row row;

  auto rank() const { return std::pair(has_metric, row.cells.size()); }
};

Heading find_heading(std::string_view text, char separator,
                     const std::function<bool(const std::string&)>& is_metric) {
  Heading found;
  RowReader reader(text, separator);
  for (size_t count = 0; count < max_rows_above_numbers; ++count) {
    const auto row = reader.next();
    const bool has_number = row && std::ranges::any_of(row->cells, is_number);
    if (!row || (found.has_metric && has_number)) {
      break;
    }
    const Heading candidate{std::ranges::any_of(row->cells, is_metric), *row};
    // A row of units, or of a failed run, has no more names than the heading above it.
    const auto names = [](const Row& one) {
      return std::ssize(one.cells) - std::ranges::count(one.cells, "");
    };
    if (!has_number && row->cells.size() > 1 &&
        std::pair(candidate.has_metric, names(*row)) > std::pair(found.has_metric, names(found.row))) {
      found = candidate;
    }
  }
  return found;
}

/// Moves a row of units, such as ",-,ms", into the heading.
void merge_row_of_units(CellTable& table) {
  static const Pattern blank(R"([(\[]?-?[)\]]?)");
  const auto is_unit = [](const std::string& cell) { return !CellNumber::parse(cell) && unit_in(cell); };
  if (table.rows.empty() || table.rows.front().cells.size() > table.heading.cells.size()) {
    return;
  }
  const Strings cells = table.rows.front().cells;
  if (!std::ranges::all_of(
          cells, [&](const std::string& cell) { return blank.matches_all_of(cell) || is_unit(cell); }) ||
      cells.size() < 2) {
    return;
  }
  for (size_t column = 0; column < cells.size(); ++column) {
    std::string& heading = table.heading.cells[column];
    heading += is_unit(cells[column]) && !unit_in(heading) ? ' ' + cells[column] : "";
  }
  table.rows.erase(table.rows.begin());
}

Role role_by_name(const std::string& key) {
  static const std::pair<Role, Pattern> roles[] = {
      {Role::unit, Pattern("(time )?units?")},
      {Role::status, Pattern("status|error( occurred| message)?|errors|failed|skipped|passed|correct|valid|"
                             "ok|success|allclose|match(es)?|verified|correctness")},
      {Role::hardware, Pattern("(device|gpu|cpu) (name|model)|hardware|host(name)?|machine")},
      {Role::implementation, Pattern("impl(ementation)?|provider|backend|variant|version|commit|branch")},
      {Role::repetition,
       Pattern("(run|rep|repeat|repetition|trial|round|sample|iter|iteration)s?( id| index| no| number)?")},
      {Role::ignored,
       Pattern("((max|mean|abs|rel) )+(diff|err|error)|notes?|comments?|remarks?|date|timestamp|speed ?up|"
               "ratio|bwutil|(.+ )?(noise|std|stddev|stdev|std dev|cv|variance)( .+)?")}};
  for (const auto& [role, pattern] : roles) {
    if (pattern.matches_all_of(key)) {
      return role;
    }
  }
  return Role::shape;
}

}  // namespace

Column Column::from_heading(std::string_view heading) {
  constexpr std::string_view times = "time latency duration elapsed runtime walltime";
  constexpr std::string_view rates = "throughput bandwidth bw speed";
  constexpr std::string_view central = "median p50";
  constexpr std::string_view usual = "mean avg average real wall gpu kernel exec execution";
  constexpr std::string_view secondary = "min max p90 p95 p99 cpu batch total";
  constexpr std::string_view preparation = "compile compilation build setup warmup";

  const std::string lowered = lower(heading);
  const Views words = runs_of(lowered, is_word_byte);
  Column column{.key = join(words, " ")};
  column.role = role_by_name(column.key);
  const auto has = [&words](std::string_view list) {
    return std::ranges::any_of(words, [list](std::string_view word) { return is_one_of(word, list); });
  };
  const std::string known = join(Views{times, rates, central, usual, secondary, preparation}, " ");
  const bool is_all_known =
      std::ranges::all_of(words, [&known](std::string_view word) { return is_one_of(word, known); });
  // A heading "S" is a sequence length, not seconds.
  const bool has_unit =
      unit_in(heading) && (column.key != "s") && (!column.key.starts_with("s ") || has(times));
  if (column.role != Role::shape ||
      !(has_unit ||
        (is_all_known && (has(times) || has(rates) || has(central) || has("mean avg average"))))) {
    return column;
  }
  column.role = Role::metric;
  column.better = has_unit     ? unit_in(heading)->better()
                  : has(times) ? std::optional(Better::lower)
                  : has(rates) ? std::optional(Better::higher)
                               : std::nullopt;
  column.rank = (column.better == Better::lower ? 10 : 0) + (has(secondary) ? 0
                                                             : has(central) ? 3
                                                             : has(usual)   ? 2
                                                                            : 1);
  column.rank = has(preparation) ? -1 : column.rank;
  return column;
}

void CellTable::add_row(size_t line, const NamedCells& cells) {
  Row& row = rows.emplace_back(Row{line, {}});
  for (const auto& [name, value] : cells) {
    add_missing(heading.cells, {name});
    if (heading.cells.size() > max_columns || rows.size() > max_rows) {
      throw UsageError(
          concat("the results have more than ", max_rows, " rows or ", max_columns, " columns; write fewer"));
    }
    row.cells.resize(heading.cells.size());
    row.cells[static_cast<size_t>(std::ranges::find(heading.cells, name) - heading.cells.begin())] = value;
  }
}

CellTable parse_table(std::string_view text, const std::string& source,
                      const std::function<bool(const std::string&)>& is_metric) {
  if (auto frames = parse_data_frames(text, source)) {
    return std::move(*frames);
  }
  CellTable table;
  Heading best;
  for (const char separator : {',', ';', '\t', '|'}) {
    if (Heading heading = find_heading(text, separator, is_metric); heading.rank() > best.rank()) {
      best = std::move(heading);
      table.separator = separator;
    }
  }
  if (best.row.cells.empty()) {
    throw UsageError(concat(source,
                            " is neither JSON nor a table with a heading; write a row such as "
                            "`shape,time_ms` above the numbers"));
  }
  table.heading = std::move(best.row);
  RowReader reader(text, table.separator);
  const Pattern separator_line("[-:=]*");
  const auto is_separator_line = [&separator_line](const std::string& cell) {
    return separator_line.matches_all_of(cell);
  };
  while (auto row = reader.next()) {
    if (row->cells.size() > max_columns || table.rows.size() >= max_rows) {
      throw UsageError(
          concat(source, " has more than ", max_rows, " rows or ", max_columns, " columns; write fewer"));
    }
    if (reader.ended_in_quotes()) {
      throw UsageError(concat(source, ':', row->line,
                              ": a quotation mark is never closed; check whether the file is truncated"));
    }
    if (row->line > table.heading.line && row->cells != table.heading.cells && !is_prose(*row, table) &&
        !std::ranges::all_of(row->cells, is_separator_line)) {
      table.rows.push_back(std::move(*row));
    }
  }
  merge_row_of_units(table);
  return table;
}

}  // namespace gatehouse::bench
