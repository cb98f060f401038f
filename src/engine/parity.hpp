#pragma once

// Whether a candidate is as fast as its reference, shape by shape.

#include "engine/result.hpp"

namespace gatehouse {

/// The result files of one side, one for each round.
struct BenchmarkOutput {
  std::string source;
  Strings rounds;
};

enum class Rival { other_implementation, base };

/// Adds the table and the findings to `result`. `settings` are those of a gate's `benchmark`. Throws
/// UsageError for results that cannot be read or compared.
void report_parity(const BenchmarkOutput& reference, const BenchmarkOutput& candidate, Rival rival,
                   const Node& settings, Result& result);

/// Rounded down, so that a shape that fails never shows as 0.990.
std::string speed_text(double ratio);
/// For Table::bars.
size_t speed_bar(double ratio);

/// The `source` of settings that are options, which a remedy then spells as such.
constexpr std::string_view command_line_source = "the command line";

}  // namespace gatehouse
