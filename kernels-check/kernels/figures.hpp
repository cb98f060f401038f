#pragma once

#include "kernels/analysis/limits.hpp"

namespace gatehouse::kernels {

/// `kernels[]` of the JSON report: every kernel of the sources that were checked.
std::vector<Record> kernel_records(const Comparisons& comparisons, const Limits& limits);

/// A row for each kernel that is new, gone or has other figures, those that spill first. Empty if none has.
Table table_of_changes(const Comparisons& comparisons, const Limits& limits);

}  // namespace gatehouse::kernels
