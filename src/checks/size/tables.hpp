#pragma once

// The tables of the report. A table with nothing to show has no rows.

#include "checks/size/measure.hpp"
#include "model/result.hpp"

namespace gatehouse::size {

/// All added lines, whether or not they count.
Table table_of_categories(const Measurement& measurement);
Table table_of_folders(const Measurement& measurement);
Table table_of_largest_files(const Measurement& measurement, size_t most);
/// Every file, with the reason for its category.
Table table_of_files(const Measurement& measurement);

}  // namespace gatehouse::size
