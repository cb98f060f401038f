#pragma once

// Whether a candidate is as fast as its reference, shape by shape.

#include "bench/comparison.hpp"
#include "model/result.hpp"
#include "settings/gate.hpp"

namespace gatehouse {

/// The result files of one side, one for each round.
struct BenchmarkOutput {
  std::string source;
  Strings rounds;
};

/// The figures of a benchmark.
struct SpeedData {
  /// The slowest come first.
  std::vector<bench::Pairing> shapes;
  double min_ratio = 0;
  std::string metric;
  std::string unit;
  std::string hardware;

  /// Nothing if no shape has a figure on both sides.
  std::optional<double> worst_ratio() const;
  Record record() const;
};

enum class ReferenceKind { other_implementation, base };

/// Adds the table and the findings to `result`. `hardware` is what a gate ran on; it is empty for files.
/// Throws UsageError for results that cannot be read or compared.
void report_speed(const BenchmarkOutput& reference, const BenchmarkOutput& candidate,
                  ReferenceKind reference_kind, const GateSettings::Benchmark& settings,
                  const std::string& hardware, Result& result);

/// Rounded down, so that a shape that fails never shows as 0.990.
std::string speed_text(double ratio);
/// For Table::bars.
size_t speed_bar(double ratio);

/// The `source` of settings that are options, which a remedy then spells as such.
constexpr std::string_view command_line_source = "the command line";

}  // namespace gatehouse
