// Benchmark results in a table: which column has the metric, and which rows are one shape.

#include <charconv>
#include <set>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "bench/results.hpp"
#include "bench/table.hpp"

namespace gatehouse::bench {
namespace {

using Positions = std::vector<size_t>;

/// Whether `name` refers to this heading. It may leave out the unit, or a label in parentheses, at the end.
bool has_name(const std::string& heading, const std::string& name) {
  const std::string key = Column::from_heading(heading).key;
  const std::string wanted = Column::from_heading(name).key;
  return !wanted.empty() && (key == wanted || lower(heading).starts_with(lower(name) + " (") ||
                             (key.starts_with(wanted + ' ') && unit_in(heading) &&
                              Pattern(R"(\S+( s)?)").matches_all_of(key.substr(wanted.size() + 1))));
}

class TableReader {
 public:
  TableReader(CellTable table, const BenchSettings& settings, const std::string& implementation,
              Results& results)
      : settings_(settings), implementation_(implementation), results_(results), table_(std::move(table)) {
    std::ranges::transform(table_.heading.cells, std::back_inserter(columns_), Column::from_heading);
  }

  bool read() {
    const auto own_column = find(implementation_);
    metric_ = own_column                 ? *own_column
              : settings_.metric.empty() ? default_metric()
                                         : require(settings_.metric, "metric");
    results_.metric = table_.heading[metric_];
    results_.better = columns_[metric_].better;
    for (const std::string& other : {settings_.reference_name, settings_.candidate_name}) {
      if (const auto column = own_column ? find(other) : std::nullopt) {
        columns_[*column].role = Role::metric;
      }
    }
    if (Column::from_heading(results_.metric).role != Role::metric && has_six_decimals(metric_)) {
      set_aside_other_lines();
    }
    columns_[metric_].role = Role::metric;
    for (size_t column = 0; column < columns_.size(); ++column) {
      if (includes(Views{"", "index", "no", "unnamed 0"}, columns_[column].key) && is_row_index(column)) {
        indexes_.push_back(column);
      }
    }
    const bool has_own_rows = !own_column && keep_rows_of_implementation();
    is_google_benchmark_ = find("real_time") && find("time_unit") && find("iterations") && find("name");
    choose_shape_columns();
    mark_ = decimal_mark();
    for (const Row& row : table_.rows) {
      read_row(row);
    }
    return own_column || has_own_rows;
  }

 private:
  [[noreturn]] void reject(const Row& row, const std::string& problem) const {
    throw UsageError(concat(results_.source, ':', row.line, ": ", problem));
  }

  std::optional<size_t> find(const std::string& name) const {
    const Strings& headings = table_.heading.cells;
    auto found = std::ranges::find(headings, lower(name), lower);
    if (found == headings.end()) {
      found =
          std::ranges::find_if(headings, [&name](const std::string& cell) { return has_name(cell, name); });
    }
    return found != headings.end() && !name.empty() ? std::optional<size_t>(found - headings.begin())
                                                    : std::nullopt;
  }

  size_t require(const std::string& name, std::string_view key) const {
    const auto found = find(name);
    if (!found) {
      reject(table_.heading, concat("there is no column '", name, "' for ", option_name(settings_, key), "; ",
                                    suggest(name, table_.heading.cells)));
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

  size_t default_metric() const {
    Positions all = with_role(Role::metric);
    if (all.empty()) {
      reject(table_.heading,
             concat("no heading (", join(table_.heading.cells, ", "),
                    ") names a time or a throughput; pick one with ", option_name(settings_, "metric")));
    }
    std::ranges::stable_sort(all, std::greater(), [this](size_t column) { return columns_[column].rank; });
    if (all.size() > 1 && columns_[all[0]].rank == columns_[all[1]].rank) {
      reject(table_.heading,
             concat('\'', table_.heading[all[0]], "' and '", table_.heading[all[1]],
                    "' could both be the metric; pick one with ", option_name(settings_, "metric"),
                    ", or two with ", option_name(settings_, "reference-name"), " and ",
                    option_name(settings_, "candidate-name")));
    }
    return all.front();
  }

  /// For a table with a row for each implementation and shape.
  bool keep_rows_of_implementation() {
    for (size_t column = 0; column < columns_.size() && !implementation_.empty(); ++column) {
      const auto is_own = [&](const Row& row) { return lower(row[column]) == lower(implementation_); };
      if (std::ranges::any_of(table_.rows, is_own)) {
        std::erase_if(table_.rows, std::not_fn(is_own));
        columns_[column].role = Role::ignored;
        return true;
      }
    }
    return false;
  }

  bool has_six_decimals(size_t column) const {
    static const Pattern written(R"(\d+\.\d{6})");
    return std::ranges::any_of(table_.rows, [&](const Row& row) {
      return written.matches_all_of(row[column]) && !row[column].ends_with(".000000");
    });
  }

  /// Older releases of triton.testing.perf_report head each implementation's column with its name alone.
  void set_aside_other_lines() {
    for (size_t column = 0; column < columns_.size() && settings_.shape.empty(); ++column) {
      if (column != metric_ && columns_[column].role == Role::shape && has_six_decimals(column)) {
        columns_[column].role = Role::ignored;
        maybe_shape_.push_back(column);
      }
    }
  }

  bool is_row_index(size_t column) const {
    const auto first = table_.rows.empty() ? std::nullopt : parse_number(table_.rows.front()[column]);
    size_t expected = first.value_or(0);
    return first <= 1U && std::ranges::all_of(table_.rows, [&](const Row& row) {
             return parse_number(row[column]) == expected++;
           });
  }

  void choose_shape_columns() {
    if (settings_.shape.empty() && is_google_benchmark_) {
      shape_.push_back(require("name", "shape"));
    }
    for (const std::string& name : settings_.shape) {
      shape_.push_back(require(name, "shape"));
    }
    const bool were_named = !shape_.empty();
    for (size_t column = 0; column < columns_.size() && !were_named; ++column) {
      std::set<std::string_view> values;
      for (const Row& row : table_.rows) {
        values.insert(row[column]);
      }
      values.erase("");
      const Role role = columns_[column].role;
      // A label that all rows share only describes the file. One that varies is part of the shape.
      if (role == Role::shape
              ? !includes(indexes_, column) && !values.empty()
              : (role == Role::implementation || role == Role::hardware) && values.size() > 1) {
        shape_.push_back(column);
      } else if (role == Role::hardware && !values.empty()) {
        results_.hardware = *values.begin();
      }
    }
    const Positions counts = were_named ? Positions{} : with_role(Role::repetition);
    std::ranges::copy_if(counts, std::back_inserter(maybe_shape_),
                         [this](size_t column) { return !is_run_number(column); });
    if (shape_.empty() && maybe_shape_.size() == counts.size()) {
      shape_ = indexes_;
      maybe_shape_ = maybe_shape_.empty() ? with_role(Role::metric) : maybe_shape_;
      std::erase(maybe_shape_, metric_);
    }
  }

  bool is_run_number(size_t column) const {
    return std::ranges::all_of(table_.rows, [&](const Row& row) {
      const auto number = parse_number(row[column]);
      return number && *number <= table_.rows.size();
    });
  }

  /// Taking two shapes for repetitions of one would hide the slower behind their median.
  void check_repetition(const Row& row, const Shape& shape) {
    const Row& first = *first_rows_.try_emplace(&shape, &row).first->second;
    for (const size_t column : maybe_shape_) {
      if (first[column] != row[column]) {
        reject(row, concat("this row differs from line ", first.line, " in '", table_.heading[column],
                           "', so it may be another shape or a repetition; name the shape's columns with ",
                           option_name(settings_, "shape")));
      }
    }
  }

  std::set<char> marks_needed_in(const Positions& columns) const {
    std::set<char> marks;
    for (const Row& row : table_.rows) {
      for (const size_t column : columns) {
        const auto number = CellNumber::parse(row[column]);
        if (const auto mark = number ? number->required_mark() : std::nullopt) {
          marks.insert(*mark);
        }
      }
    }
    return marks;
  }

  /// The two readings of "1,234" differ by a factor of 1,000, so this never guesses.
  char decimal_mark() const {
    if (settings_.decimal) {
      return settings_.decimal == BenchSettings::Decimal::comma ? ',' : '.';
    }
    std::set<char> marks = marks_needed_in({metric_});
    marks = marks.empty() ? marks_needed_in(with_role(Role::metric)) : marks;
    if (marks.size() == 1) {
      return *marks.begin();
    }
    const char usual = table_.separator == ';' ? ',' : '.';
    for (const Row& row : table_.rows) {
      const auto number = CellNumber::parse(row[metric_]);
      if (number &&
          (number->required_mark() || (number->is_ambiguous() && !includes(number->digits, usual)))) {
        reject(row, concat(marks.empty() ? concat("in '", row[metric_],
                                                  "' the mark may separate thousands or start the decimals")
                                         : "the values have both decimal points and decimal commas",
                           "; set ", option_name(settings_, "decimal"), " to point or comma"));
      }
    }
    return usual;
  }

  /// Gives the same text for "1024", "1,024" and "1024.0".
  std::string normalized(std::string_view cell) const {
    const auto number = CellNumber::parse(cell);
    const auto value = number && number->suffix.empty()
                           ? number->value(number->required_mark().value_or(mark_))
                           : std::nullopt;
    if (!value || std::abs(*value) > 1e15) {
      return std::string(cell);
    }
    std::array<char, 400> digits{};
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), *value, std::chars_format::fixed).ptr};
  }

  Shape& shape_of(const Row& row) {
    Strings shown;
    std::multiset<std::string> keys;
    for (const size_t column : shape_) {
      const std::string value = normalized(row[column]);
      const bool is_bare =
          (shape_.size() == 1 && !parse_double(value)) ||
          includes(Views{"", "name", "benchmark", "shape", "kernel", "op", "case"}, columns_[column].key);
      if (!value.empty()) {
        shown.push_back(is_bare ? value : concat(table_.heading[column], '=', value));
        keys.insert(shape_.size() == 1 ? value : concat(columns_[column].key, '=', value));
      }
    }
    return results_.shape(join(keys, " "), shown.empty() ? concat("line ", row.line) : join(shown, " "));
  }

  std::optional<ShapeError> reported_error(const Row& row) const {
    static const Pattern yes("true|yes|y|1|wahr|vrai");
    static const Pattern no("false|no|n|0|falsch|faux");
    static const Pattern fine("ok|pass(ed)?|success(ful)?|done|completed?|valid|none|n/a|-|");
    std::optional<ShapeError> error;
    // The last column wins, because an error message comes after its flag.
    for (const size_t column : with_role(Role::status)) {
      const std::string value = lower(row[column]);
      const std::string& key = columns_[column].key;
      const bool names_failure = key.starts_with("error") || key == "failed" || key == "skipped";
      // A column "error" that holds numbers is the numerical error, not a status.
      const bool is_numerical = key == "error" && CellNumber::parse(value) && value != "1";
      if (!fine.matches_all_of(value) && !(names_failure ? no : yes).matches_all_of(value) && !is_numerical &&
          !(key == "status" && value == "0")) {
        error = ShapeError{ShapeStatus::errored, concat("line ", row.line, " has '", row[column], "' under ",
                                                        table_.heading[column])};
      }
    }
    return error;
  }

  /// Google Benchmark's table has its statistics in rows like any other.
  void read_google_benchmark_row(Row row) {
    static const Pattern statistic("(.*)_(mean|median|stddev|cv|BigO|RMS)");
    std::string& name = row.cells.at(shape_.front());
    name = without_run_settings(name);
    const auto parts = statistic.groups(name);
    if (parts && (parts->at(1) != "median" || results_.shapes.contains(std::string(parts->at(0))))) {
      return;
    }
    name = parts ? std::string(parts->at(0)) : name;
    add_sample(row, shape_of(row));
  }

  void read_row(const Row& row) {
    if (row.cells.size() > columns_.size()) {
      reject(row, concat("this row has ", row.cells.size(), " cells and the heading ", columns_.size(),
                         "; put a value that holds '", table_.separator,
                         "' in quotation marks, or add the missing heading"));
    }
    if (is_google_benchmark_ && !row[shape_.front()].empty()) {
      read_google_benchmark_row(row);
    } else {
      Shape& shape = shape_of(row);
      check_repetition(row, shape);
      add_sample(row, shape);
    }
  }

  void add_sample(const Row& row, Shape& shape) {
    const std::string_view cell = row[metric_];
    const auto number = CellNumber::parse(cell);
    const auto value = number ? number->value(mark_) : parse_double(cell);
    const std::string_view suffix = number ? number->suffix : "";
    if (auto error = reported_error(row)) {
      shape.error = std::move(error);
    } else if (!value || (!suffix.empty() && !unit_in(suffix))) {
      shape.error =
          ShapeError{ShapeStatus::invalid,
                     cell.empty() ? concat("line ", row.line, " has nothing under ", results_.metric)
                                  : concat('\'', cell, "' on line ", row.line, " is not a number")};
    } else if (!number || *value <= 0) {
      shape.add(*value);
    } else {
      const Unit unit = suffix.empty() ? unit_of(row) : *unit_in(suffix);
      results_.set_unit(unit);
      shape.add(*value * unit.factor);
    }
  }

  Unit unit_of(const Row& row) {
    const Positions stated = with_role(Role::unit);
    const std::string label(stated.empty() || unit_in(results_.metric) ? "" : row[stated.front()]);
    if (!units_.contains(label)) {
      if (!label.empty() && !unit_in(label)) {
        reject(row,
               concat("the unit '", label, "' is not known; use a time such as ms or a rate such as GB/s"));
      }
      units_[label] = unit_of_metric(label.empty() ? results_.metric : label, settings_);
    }
    return units_[label];
  }

  const BenchSettings& settings_;
  const std::string& implementation_;
  Results& results_;
  CellTable table_;
  std::vector<Column> columns_;
  size_t metric_ = 0;
  Positions shape_;
  Positions indexes_;
  /// Columns that are left out of the shape, but could belong to it.
  Positions maybe_shape_;
  std::map<const Shape*, const Row*> first_rows_;
  char mark_ = '.';
  bool is_google_benchmark_ = false;
  /// By the text in the column of units.
  std::map<std::string, Unit> units_;
};

}  // namespace

bool read_table(CellTable table, const BenchSettings& settings, const std::string& implementation,
                Results& results) {
  return TableReader(std::move(table), settings, implementation, results).read();
}

bool read_table(std::string_view text, const BenchSettings& settings, const std::string& implementation,
                Results& results) {
  const auto is_metric = [&](const std::string& cell) {
    return Column::from_heading(cell).role == Role::metric || has_name(cell, settings.metric) ||
           has_name(cell, implementation);
  };
  return read_table(parse_table(text, results.source, is_metric), settings, implementation, results);
}

}  // namespace gatehouse::bench
