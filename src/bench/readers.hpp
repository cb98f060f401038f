#pragma once

#include "bench/results.hpp"

namespace gatehouse::bench {

void read_json(std::string_view text, const Reading& reading, Results& results);
/// Returns whether a column, or a value in one, was the implementation that `reading` asks for.
bool read_table(std::string_view text, const Reading& reading, Results& results);

/// The unit that a metric's name states, else the one that the user gives.
Unit unit_of_metric(std::string_view metric, const Reading& reading);
/// A name of Google Benchmark's without the parts that say how long it ran.
std::string without_run_settings(const std::string& name);

}  // namespace gatehouse::bench
