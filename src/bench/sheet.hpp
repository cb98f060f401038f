#pragma once

// The cells of a CSV file, below its heading.

#include <functional>

#include "base/text.hpp"

namespace gatehouse::bench {

struct SheetRow {
  size_t line = 0;
  /// Trimmed, and without the empty ones at the end.
  Strings cells;

  std::string_view operator[](size_t column) const {
    return column < cells.size() ? std::string_view(cells[column]) : "";
  }
};

struct Sheet {
  char separator = ',';
  SheetRow heading;
  /// Without blank rows, comments and repeats of the heading.
  std::vector<SheetRow> rows;
};

/// The heading is the last row before the figures that has a cell for which `names_figures` holds, or else
/// the last that has several cells. Throws UsageError.
Sheet read_sheet(std::string_view text, const std::string& source,
                 const std::function<bool(const std::string&)>& names_figures);

}  // namespace gatehouse::bench
