#pragma once

// Splits a CSV or Markdown table into cells, and recognises its columns by their headings.

#include <functional>

#include "bench/quantity.hpp"

namespace gatehouse::bench {

struct Row {
  size_t line = 0;
  /// Trimmed, and without the empty ones at the end.
  Strings cells;

  std::string_view operator[](size_t column) const {
    return column < cells.size() ? std::string_view(cells[column]) : "";
  }
};

/// Each is a heading and a value.
using NamedCells = std::vector<std::pair<std::string, std::string>>;

struct CellTable {
  char separator = ',';
  Row heading;
  /// Without blank rows, comments and repeats of the heading.
  std::vector<Row> rows;

  /// For a format whose rows name their own columns. Throws UsageError if the table grows too large.
  void add_row(size_t line, const NamedCells& cells);
};

/// The tables in a program's output that pandas has printed, as one. Nothing if there are none. Throws
/// UsageError for a damaged one.
std::optional<CellTable> parse_data_frames(std::string_view text, const std::string& source);

/// Of the rows above the numbers, the heading is the widest that has a cell for which `is_metric` holds, or
/// else the widest of all. Throws UsageError.
CellTable parse_table(std::string_view text, const std::string& source,
                      const std::function<bool(const std::string&)>& is_metric);

/// A column that is not recognised is part of the shape. Leaving one out by mistake would merge two shapes
/// and hide the slower.
enum class Role { shape, metric, unit, status, hardware, implementation, repetition, ignored };

struct Column {
  Role role = Role::shape;
  /// The words of the heading in lower case, so that "Batch size" and "batch_size" are the same column.
  std::string key;
  /// If there are several metrics, the one with the highest rank is compared.
  int rank = 0;
  std::optional<Better> better{};

  static Column from_heading(std::string_view heading);
};

}  // namespace gatehouse::bench
