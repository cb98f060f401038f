#pragma once

#include "base/pattern.hpp"
#include "bench/results.hpp"

namespace gatehouse::bench {

/// What a candidate must reach.
struct Standard {
  double min_ratio = 0;
  /// A shape is left out if one of these occurs in its name, or in the reason for which both sides skip it.
  std::vector<Pattern> ignored;
  /// The reference is the same benchmark before a change, which may add shapes.
  bool allows_new_shapes = false;
};

struct Figure {
  double median = 0;
  /// The relative standard deviation; nothing for a single run.
  std::optional<double> noise;
  size_t runs = 0;
};

struct Pairing {
  /// The worst first.
  enum class Verdict { faulty, slow, fast_enough, added, ignored };

  std::string name;
  Verdict verdict = Verdict::faulty;
  std::optional<Figure> reference{};
  std::optional<Figure> candidate{};
  /// The candidate's speed over the reference's; 0 unless both have a figure.
  double ratio = 0;
  /// Its kind may also be "missing".
  Fault fault{};
};

/// Every shape of either side, the worst first. Throws UsageError if the two measure different things.
std::vector<Pairing> compare(const Results& reference, const Results& candidate, const Standard& standard,
                             const Reading& reading);

}  // namespace gatehouse::bench
