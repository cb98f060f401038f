// Benchmark results in a table: which column has the figures, and which rows are one shape.

#include <array>
#include <charconv>
#include <set>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "bench/columns.hpp"
#include "bench/numbers.hpp"
#include "bench/readers.hpp"
#include "bench/sheet.hpp"

namespace gatehouse::bench {
namespace {

using Positions = std::vector<size_t>;

/// Whether the user means this heading, with or without the unit at its end.
bool is_called(const std::string& heading, const std::string& name) {
  const std::string key = Column::headed(heading).key;
  const std::string wanted = Column::headed(name).key;
  return !wanted.empty() &&
         (key == wanted || (key.starts_with(wanted + ' ') && unit_in(heading) &&
                            Pattern(R"(\S+( s)?)").matches_all_of(key.substr(wanted.size() + 1))));
}

class TableReader {
 public:
  TableReader(std::string_view text, const Reading& reading, Results& results)
      : reading_(reading),
        results_(results),
        sheet_(read_sheet(text, results.source, [&reading](const std::string& cell) {
          return Column::headed(cell).role == Role::figure || is_called(cell, reading.metric) ||
                 is_called(cell, reading.implementation);
        })) {
    std::ranges::transform(sheet_.heading.cells, std::back_inserter(columns_), Column::headed);
  }

  bool read() {
    const auto own_column = find(reading_.implementation);
    figures_ = own_column                ? *own_column
               : reading_.metric.empty() ? likeliest_figures()
                                         : require(reading_.metric, "metric");
    results_.metric = sheet_.heading[figures_];
    results_.better = columns_[figures_].better;
    for (const std::string& other : reading_.other_implementations) {
      if (const auto column = own_column ? find(other) : std::nullopt) {
        columns_[*column].role = Role::figure;
      }
    }
    columns_[figures_].role = Role::figure;
    for (size_t column = 0; column < columns_.size(); ++column) {
      if (includes(Views{"", "index", "no", "unnamed 0"}, columns_[column].key) &&
          only_numbers_the_rows(column)) {
        indexes_.push_back(column);
      }
    }
    const bool has_own_rows = !own_column && keep_own_rows();
    is_googles_ = find("real_time") && find("time_unit") && find("iterations") && find("name");
    choose_shape_columns();
    mark_ = reading_.decimal_mark ? *reading_.decimal_mark : decimal_mark();
    for (const SheetRow& row : sheet_.rows) {
      read_row(row);
    }
    return own_column || has_own_rows;
  }

 private:
  [[noreturn]] void reject(const SheetRow& row, const std::string& problem) const {
    throw UsageError(concat(results_.source, ':', row.line, ": ", problem));
  }

  std::optional<size_t> find(const std::string& name) const {
    const Strings& headings = sheet_.heading.cells;
    auto found = std::ranges::find(headings, lower(name), lower);
    if (found == headings.end()) {
      found =
          std::ranges::find_if(headings, [&name](const std::string& cell) { return is_called(cell, name); });
    }
    return found != headings.end() && !name.empty() ? std::optional<size_t>(found - headings.begin())
                                                    : std::nullopt;
  }

  size_t require(const std::string& name, std::string_view key) const {
    const auto found = find(name);
    if (!found) {
      reject(sheet_.heading, concat("there is no column '", name, "' for ", reading_.option(key), "; ",
                                    suggest(name, sheet_.heading.cells)));
    }
    return *found;
  }

  Positions with_role(Role role) const {
    Positions found;
    for (size_t column = 0; column < columns_.size(); ++column) {
      if (columns_[column].role == role) {
        found.push_back(column);
      }
    }
    return found;
  }

  size_t likeliest_figures() const {
    Positions all = with_role(Role::figure);
    if (all.empty()) {
      reject(sheet_.heading,
             concat("no heading (", join(sheet_.heading.cells, ", "),
                    ") names a time or a throughput; pick one with ", reading_.option("metric")));
    }
    std::ranges::stable_sort(all, std::greater(), [this](size_t column) { return columns_[column].rank; });
    if (all.size() > 1 && columns_[all[0]].rank == columns_[all[1]].rank) {
      reject(sheet_.heading, concat('\'', sheet_.heading[all[0]], "' and '", sheet_.heading[all[1]],
                                    "' could both be the figures; pick one with ", reading_.option("metric"),
                                    ", or two with ", reading_.option("reference-name"), " and ",
                                    reading_.option("candidate-name")));
    }
    return all.front();
  }

  /// For a table with a row for each implementation and shape.
  bool keep_own_rows() {
    for (size_t column = 0; column < columns_.size() && !reading_.implementation.empty(); ++column) {
      const auto is_own = [&](const SheetRow& row) {
        return lower(row[column]) == lower(reading_.implementation);
      };
      if (std::ranges::any_of(sheet_.rows, is_own)) {
        std::erase_if(sheet_.rows, std::not_fn(is_own));
        columns_[column].role = Role::aside;
        return true;
      }
    }
    return false;
  }

  bool only_numbers_the_rows(size_t column) const {
    const auto first = sheet_.rows.empty() ? std::nullopt : parse_number(sheet_.rows.front()[column]);
    size_t expected = first.value_or(0);
    return first <= 1U && std::ranges::all_of(sheet_.rows, [&](const SheetRow& row) {
             return parse_number(row[column]) == expected++;
           });
  }

  void choose_shape_columns() {
    for (const std::string& name :
         is_googles_&& reading_.shape_columns.empty() ? Strings{"name"} : reading_.shape_columns) {
      shape_.push_back(require(name, "shape"));
    }
    const bool were_named = !shape_.empty();
    for (size_t column = 0; column < columns_.size() && !were_named; ++column) {
      std::set<std::string_view> values;
      for (const SheetRow& row : sheet_.rows) {
        values.insert(row[column]);
      }
      values.erase("");
      const Role role = columns_[column].role;
      // A label that all rows share tells this file from the other. One that varies tells its rows apart.
      if (role == Role::shape
              ? !includes(indexes_, column) && !values.empty()
              : (role == Role::implementation || role == Role::hardware) && values.size() > 1) {
        shape_.push_back(column);
      } else if (role == Role::hardware && !values.empty()) {
        results_.hardware = *values.begin();
      }
    }
    const Positions counts = were_named ? Positions{} : with_role(Role::count);
    std::ranges::copy_if(counts, std::back_inserter(doubtful_),
                         [this](size_t column) { return !numbers_runs(column); });
    if (shape_.empty() && doubtful_.size() == counts.size()) {
      shape_ = indexes_;
      doubtful_ = doubtful_.empty() ? with_role(Role::figure) : doubtful_;
      std::erase(doubtful_, figures_);
    }
  }

  bool numbers_runs(size_t column) const {
    return std::ranges::all_of(sheet_.rows, [&](const SheetRow& row) {
      const auto number = parse_number(row[column]);
      return number && *number <= sheet_.rows.size();
    });
  }

  /// A median over two sizes would hide the slower.
  void require_true_repetition(const SheetRow& row, const Shape& shape) {
    const SheetRow& first = *first_rows_.try_emplace(&shape, &row).first->second;
    for (const size_t column : doubtful_) {
      if (first[column] != row[column]) {
        reject(row, concat("this row differs from line ", first.line, " in '", sheet_.heading[column],
                           "', so it may be another shape or a repetition; name the shape's columns with ",
                           reading_.option("shape")));
      }
    }
  }

  std::set<char> marks_needed_in(const Positions& columns) const {
    std::set<char> marks;
    for (const SheetRow& row : sheet_.rows) {
      for (const size_t column : columns) {
        const auto number = WrittenNumber::in(row[column]);
        if (const auto mark = number ? number->only_mark() : std::nullopt) {
          marks.insert(*mark);
        }
      }
    }
    return marks;
  }

  /// "1,234" is one of two numbers that lie a thousandfold apart, so it is never guessed at.
  char decimal_mark() const {
    std::set<char> marks = marks_needed_in({figures_});
    marks = marks.empty() ? marks_needed_in(with_role(Role::figure)) : marks;
    if (marks.size() == 1) {
      return *marks.begin();
    }
    const char usual = sheet_.separator == ';' ? ',' : '.';
    for (const SheetRow& row : sheet_.rows) {
      const auto number = WrittenNumber::in(row[figures_]);
      if (number &&
          (number->only_mark() || (number->depends_on_mark() && !includes(number->digits, usual)))) {
        reject(row, concat(marks.empty() ? concat("in '", row[figures_],
                                                  "' the mark may divide thousands or start the decimals")
                                         : "the figures have both decimal points and decimal commas",
                           "; set ", reading_.option("decimal"), " to point or comma"));
      }
    }
    return usual;
  }

  /// The same for "1024", "1,024" and "1024.0".
  std::string plain_value(std::string_view cell) const {
    const auto number = WrittenNumber::in(cell);
    const auto value =
        number && number->suffix.empty() ? number->value(number->only_mark().value_or(mark_)) : std::nullopt;
    if (!value || std::abs(*value) > 1e15) {
      return std::string(cell);
    }
    std::array<char, 400> digits{};
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), *value, std::chars_format::fixed).ptr};
  }

  Shape& shape_of(const SheetRow& row) {
    Strings shown;
    std::multiset<std::string> keys;
    for (const size_t column : shape_) {
      const std::string value = plain_value(row[column]);
      const bool is_bare =
          (shape_.size() == 1 && !plain_number(value)) ||
          includes(Views{"", "name", "benchmark", "shape", "kernel", "op", "case"}, columns_[column].key);
      if (!value.empty()) {
        shown.push_back(is_bare ? value : concat(sheet_.heading[column], '=', value));
        keys.insert(shape_.size() == 1 ? value : concat(columns_[column].key, '=', value));
      }
    }
    return results_.shape(join(keys, " "), shown.empty() ? concat("line ", row.line) : join(shown, " "));
  }

  std::optional<Fault> reported_fault(const SheetRow& row) const {
    static const Pattern yes("true|yes|y|1|wahr|vrai");
    static const Pattern no("false|no|n|0|falsch|faux");
    static const Pattern fine("ok|pass(ed)?|success(ful)?|done|completed?|valid|none|n/a|-|");
    std::optional<Fault> fault;
    // The message comes after the flag.
    for (const size_t column : with_role(Role::status)) {
      const std::string value = lower(row[column]);
      const std::string& key = columns_[column].key;
      const bool names_failure = key.starts_with("error") || key == "failed" || key == "skipped";
      // A column "error" with fractions in it is the numerical one.
      const bool is_numerical = key == "error" && WrittenNumber::in(value) && value != "1";
      if (!fine.matches_all_of(value) && !(names_failure ? no : yes).matches_all_of(value) && !is_numerical &&
          !(key == "status" && value == "0")) {
        fault = Fault{"errored",
                      concat("line ", row.line, " has '", row[column], "' under ", sheet_.heading[column])};
      }
    }
    return fault;
  }

  /// Google Benchmark's table has its statistics in rows like any other.
  void read_googles_row(SheetRow row) {
    static const Pattern statistic("(.*)_(mean|median|stddev|cv|BigO|RMS)");
    std::string& name = row.cells.at(shape_.front());
    name = without_run_settings(name);
    const auto parts = statistic.groups(name);
    if (parts && (parts->at(1) != "median" || results_.shapes.contains(std::string(parts->at(0))))) {
      return;
    }
    name = parts ? std::string(parts->at(0)) : name;
    add_figure(row, shape_of(row));
  }

  void read_row(const SheetRow& row) {
    if (row.cells.size() > columns_.size()) {
      reject(row, concat("this row has ", row.cells.size(), " cells and the heading ", columns_.size(),
                         "; put a value that holds '", sheet_.separator,
                         "' in quotation marks, or add the missing heading"));
    }
    if (is_googles_ && !row[shape_.front()].empty()) {
      read_googles_row(row);
    } else {
      Shape& shape = shape_of(row);
      require_true_repetition(row, shape);
      add_figure(row, shape);
    }
  }

  void add_figure(const SheetRow& row, Shape& shape) {
    const std::string_view cell = row[figures_];
    const auto number = WrittenNumber::in(cell);
    const auto value = number ? number->value(mark_) : plain_number(cell);
    const std::string_view suffix = number ? number->suffix : "";
    if (auto fault = reported_fault(row)) {
      shape.fault = std::move(fault);
    } else if (!value || (!suffix.empty() && !unit_in(suffix))) {
      shape.fault =
          Fault{"invalid", cell.empty() ? concat("line ", row.line, " has nothing under ", results_.metric)
                                        : concat('\'', cell, "' on line ", row.line, " is no number")};
    } else if (!number || *value <= 0) {
      shape.add(*value);
    } else {
      const Unit unit = suffix.empty() ? unit_of(row) : *unit_in(suffix);
      results_.measures_in(unit);
      shape.add(*value * unit.factor);
    }
  }

  Unit unit_of(const SheetRow& row) {
    const Positions stated = with_role(Role::unit);
    const std::string label(stated.empty() || unit_in(results_.metric) ? "" : row[stated.front()]);
    if (!units_.contains(label)) {
      if (!label.empty() && !unit_in(label)) {
        reject(row,
               concat("the unit '", label, "' is not known; use a time such as ms or a rate such as GB/s"));
      }
      units_[label] = unit_of_metric(label.empty() ? results_.metric : label, reading_);
    }
    return units_[label];
  }

  const Reading& reading_;
  Results& results_;
  Sheet sheet_;
  std::vector<Column> columns_;
  size_t figures_ = 0;
  Positions shape_;
  Positions indexes_;
  /// Columns that are left out of the shape, but could belong to it.
  Positions doubtful_;
  std::map<const Shape*, const SheetRow*> first_rows_;
  char mark_ = '.';
  bool is_googles_ = false;
  /// By what a column of units says.
  std::map<std::string, Unit> units_;
};

}  // namespace

bool read_table(std::string_view text, const Reading& reading, Results& results) {
  return TableReader(text, reading, results).read();
}

}  // namespace gatehouse::bench
