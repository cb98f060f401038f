#include "bench/comparison.hpp"

#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "base/pattern.hpp"

namespace gatehouse::bench {
namespace {

/// Converting units must not lift a ratio that equals the limit above it.
constexpr double rounding_error = 1e-12;

std::optional<Statistics> statistics_of(const Shape* shape) {
  if (shape == nullptr || shape->error) {
    return std::nullopt;
  }
  std::vector<double> samples = shape->samples;
  std::ranges::sort(samples);
  const size_t count = samples.size();
  Statistics result{std::midpoint(samples.at((count - 1) / 2), samples.at(count / 2)),
                    shape->noise && std::isfinite(*shape->noise) ? shape->noise : std::nullopt, count};
  if (count > 1) {
    const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / static_cast<double>(count);
    double squares = 0;
    for (const double sample : samples) {
      squares += std::pow(sample / mean - 1, 2);
    }
    result.noise = std::max(result.noise.value_or(0), std::sqrt(squares / static_cast<double>(count - 1)));
  }
  return result;
}

Better common_direction(const Results& reference, const Results& candidate, const BenchSettings& settings) {
  if (!reference.unit || !candidate.unit) {
    return Better::lower;
  }
  const auto describe = [](const Results& results) {
    return concat(results.source, " has ", results.metric,
                  results.unit->empty() ? " without a unit" : " in " + *results.unit);
  };
  if (reference.unit != candidate.unit || reference.better != candidate.better) {
    throw UsageError(concat(describe(reference), ", but ", describe(candidate), "; ",
                            reference.unit->empty() != candidate.unit->empty()
                                ? "state the unit in the heading, or with " + option_name(settings, "unit")
                                : "pick a metric that both have with " + option_name(settings, "metric")));
  }
  if (!reference.better) {
    throw UsageError(concat("it is not clear whether a higher '", reference.metric, "' is better; set ",
                            option_name(settings, "better"), " to lower or higher"));
  }
  return *reference.better;
}

/// The reference's shape and the candidate's. One of them may be null.
using ShapePair = std::pair<const Shape*, const Shape*>;

/// Letter case distinguishes two shapes only if one file has both.
std::vector<ShapePair> pair_shapes(const Results& reference, const Results& candidate) {
  std::vector<ShapePair> pairs;
  std::multimap<std::string, const Shape*> unpaired;
  for (const auto& [key, shape] : candidate.shapes) {
    if (!reference.shapes.contains(key)) {
      unpaired.emplace(lower_unicode(key), &shape);
    }
  }
  for (const auto& [key, shape] : reference.shapes) {
    if (const auto same = candidate.shapes.find(key); same != candidate.shapes.end()) {
      pairs.emplace_back(&shape, &same->second);
    } else {
      const auto similar = unpaired.extract(lower_unicode(key));
      pairs.emplace_back(&shape, similar ? similar.mapped() : nullptr);
    }
  }
  for (const auto& [key, shape] : unpaired) {
    pairs.emplace_back(nullptr, shape);
  }
  return pairs;
}

bool is_ignored(const ShapePair& pair, const std::string& name, const std::vector<Pattern>& patterns) {
  // A row of totals is ignored only if one side lacks it, because a kernel can have such a name too.
  static const Pattern totals(
      R"((?i)(?:\S+=)?(?:(?:grand |sub)?totals?:?(?: \S+=[\d.]+)*|(?:overall|average|geo ?mean):?))");
  const bool is_on_both_sides = pair.first != nullptr && pair.second != nullptr;
  const bool have_both_failed = is_on_both_sides && pair.first->error && pair.second->error;
  return (!is_on_both_sides && totals.matches_all_of(name)) ||
         std::ranges::any_of(patterns, [&](const Pattern& pattern) {
           return pattern.occurs_in(name) ||
                  (have_both_failed && pattern.occurs_in(pair.first->error->reason) &&
                   pattern.occurs_in(pair.second->error->reason));
         });
}

}  // namespace

std::vector<ShapeResult> compare(const Results& reference, const Results& candidate,
                                 const BenchSettings& settings, ReferenceKind kind) {
  const Better better = common_direction(reference, candidate, settings);
  const double limit = parse_double(settings.min_ratio).value() * (1 + rounding_error);
  const std::vector<Pattern> ignored(settings.ignore.begin(), settings.ignore.end());
  std::vector<ShapeResult> results;
  for (const auto& [theirs, ours] : pair_shapes(reference, candidate)) {
    ShapeResult result{.name = (theirs != nullptr ? theirs : ours)->name,
                       .reference = statistics_of(theirs),
                       .candidate = statistics_of(ours),
                       .parameters = ours != nullptr ? ours->parameters : ""};
    if (is_ignored({theirs, ours}, result.name, ignored)) {
      result.status = ShapeStatus::ignored;
    } else if (ours == nullptr) {
      result.reason = "the candidate does not have this shape";
    } else if (ours->error) {
      const bool is_shared =
          theirs != nullptr && theirs->error && theirs->error->reason == ours->error->reason;
      result.status = ours->error->status;
      result.reason = (is_shared ? "on both sides, " : "in the candidate, ") + ours->error->reason;
    } else if (theirs == nullptr) {
      result.status = kind == ReferenceKind::base ? ShapeStatus::added : ShapeStatus::missing;
      result.reason = "the reference does not have this shape";
    } else if (theirs->error) {
      result.status = theirs->error->status;
      result.reason = "in the reference, " + theirs->error->reason;
    } else {
      const double gain = result.candidate->median / result.reference->median;
      result.ratio = better == Better::higher ? gain : 1 / gain;
      result.status = result.ratio > limit ? ShapeStatus::ok : ShapeStatus::slow;
    }
    results.push_back(std::move(result));
  }
  // All shapes without a usable measurement rank the same.
  std::ranges::stable_sort(results, {}, [](const ShapeResult& one) {
    return std::pair<ShapeStatus, double>(std::max(one.status, ShapeStatus::incomplete), one.ratio);
  });
  return results;
}

}  // namespace gatehouse::bench
