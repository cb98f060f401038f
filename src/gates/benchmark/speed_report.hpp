#pragma once

// Reports whether a candidate is as fast as its reference, shape by shape.

#include "bench/comparison.hpp"
#include "model/result.hpp"

namespace gatehouse {

/// The contents of one side's result files, one for each round.
struct BenchmarkOutput {
  std::string source;
  Strings rounds{};

  static auto members(auto& self) { return std::tie(self.source, self.rounds); }
};

/// The figures of a benchmark.
struct SpeedData {
  /// The worst come first.
  std::vector<bench::ShapeResult> shapes;
  double min_ratio = 0;
  std::string metric;
  std::string unit;
  std::string hardware;

  /// Nothing if no shape has a measurement on both sides.
  std::optional<double> worst_ratio() const;
  Record record() const;
};

/// Adds the table and the findings to `result`. `hardware` is what a gate ran on, and is empty when files are
/// compared. Throws UsageError for results that cannot be read or compared.
void report_speed(const BenchmarkOutput& reference, const BenchmarkOutput& candidate,
                  bench::ReferenceKind kind, const bench::BenchSettings& settings,
                  const std::string& hardware, Result& result);

/// Rounds down, so that a shape that fails never shows as 0.990. Gives "-" for 0.
std::string speed_text(double ratio);
/// For Table::bars.
size_t speed_bar(double ratio);

}  // namespace gatehouse
