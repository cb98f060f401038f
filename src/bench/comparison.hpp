#pragma once

#include "bench/results.hpp"

namespace gatehouse::bench {

struct Statistics {
  double median = 0;
  /// The relative standard deviation. Nothing for a single run.
  std::optional<double> noise;
  size_t runs = 0;
};

struct ShapeResult {
  std::string name;
  ShapeStatus status = ShapeStatus::missing;
  /// Why the shape has no usable measurement.
  std::string reason{};
  std::optional<Statistics> reference{};
  std::optional<Statistics> candidate{};
  /// The candidate's speed divided by the reference's. It is 0 unless both have a measurement.
  double ratio = 0;
  std::string parameters{};
};

/// The reference is another implementation, or the same benchmark before a change, which may add shapes.
enum class ReferenceKind { other_implementation, base };

/// Returns every shape of either side, the worst first. Throws UsageError if they measure different things.
std::vector<ShapeResult> compare(const Results& reference, const Results& candidate,
                                 const BenchSettings& settings,
                                 ReferenceKind kind = ReferenceKind::other_implementation);

}  // namespace gatehouse::bench
