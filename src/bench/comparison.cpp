#include "bench/comparison.hpp"

#include <cmath>
#include <numeric>

#include "base/error.hpp"

namespace gatehouse::bench {
namespace {

/// A ratio that equals the limit stays at it, whatever the conversion of units has rounded.
constexpr double rounding = 1e-12;

std::optional<Figure> summed_up(const Shape* shape) {
  if (shape == nullptr || shape->fault) {
    return std::nullopt;
  }
  std::vector<double> samples = shape->samples;
  std::ranges::sort(samples);
  const size_t count = samples.size();
  Figure figure{std::midpoint(samples.at((count - 1) / 2), samples.at(count / 2)),
                shape->noise && std::isfinite(*shape->noise) ? shape->noise : std::nullopt, count};
  if (count > 1) {
    const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / static_cast<double>(count);
    double squares = 0;
    for (const double sample : samples) {
      squares += std::pow(sample / mean - 1, 2);
    }
    figure.noise = std::max(figure.noise.value_or(0), std::sqrt(squares / static_cast<double>(count - 1)));
  }
  return figure;
}

Better common_direction(const Results& reference, const Results& candidate, const Reading& reading) {
  const auto described = [](const Results& results) {
    return concat(results.source, " has ", results.metric,
                  results.unit.empty() ? " without a unit" : " in " + results.unit);
  };
  if (!reference.is_unit_settled || !candidate.is_unit_settled) {
    return Better::lower;
  }
  if (reference.unit != candidate.unit || reference.better != candidate.better) {
    throw UsageError(concat(described(reference), ", and ", described(candidate), "; ",
                            reference.unit.empty() != candidate.unit.empty()
                                ? concat("state the unit in the heading, or with ", reading.option("unit"))
                                : concat("pick a figure that both have with ", reading.option("metric"))));
  }
  if (!reference.better) {
    throw UsageError(concat("nothing says whether more of '", reference.metric, "' is better; set ",
                            reading.option("better"), " to lower or higher"));
  }
  return *reference.better;
}

struct Match {
  const Shape* reference = nullptr;
  const Shape* candidate = nullptr;
};

/// Letter case tells two shapes apart only where one file has both.
std::vector<Match> match_up(const Results& reference, const Results& candidate) {
  std::vector<Match> matches;
  std::multimap<std::string, const Shape*> unmatched;
  for (const auto& [key, shape] : candidate.shapes) {
    if (!reference.shapes.contains(key)) {
      unmatched.emplace(lower_unicode(key), &shape);
    }
  }
  for (const auto& [key, shape] : reference.shapes) {
    if (const auto same = candidate.shapes.find(key); same != candidate.shapes.end()) {
      matches.push_back({&shape, &same->second});
    } else {
      const auto like = unmatched.extract(lower_unicode(key));
      matches.push_back({&shape, like ? like.mapped() : nullptr});
    }
  }
  for (const auto& [key, shape] : unmatched) {
    matches.push_back({nullptr, shape});
  }
  return matches;
}

bool is_left_out(const Match& match, const std::string& name, const Standard& standard) {
  // A row that someone added below a table. One that both have is compared, as "mean" can be a kernel.
  static const Pattern footing(
      R"((?i)(?:\S+=)?(?:(?:grand |sub)?totals?:?(?: \S+=[\d.]+)*|(?:overall|average|geo ?mean):?))");
  if (match.reference == nullptr || match.candidate == nullptr) {
    if (footing.matches_all_of(name)) {
      return true;
    }
  }
  const auto occurs_in_fault = [](const Pattern& pattern, const Shape* shape) {
    return shape != nullptr && shape->fault && pattern.occurs_in(shape->fault->reason);
  };
  return std::ranges::any_of(standard.ignored, [&](const Pattern& pattern) {
    return pattern.occurs_in(name) ||
           (occurs_in_fault(pattern, match.reference) && occurs_in_fault(pattern, match.candidate));
  });
}

Pairing weigh(const Match& match, Better better, const Standard& standard) {
  using Verdict = Pairing::Verdict;
  const auto& [reference, candidate] = match;
  Pairing pairing{.name = (reference != nullptr ? reference : candidate)->name,
                  .reference = summed_up(reference),
                  .candidate = summed_up(candidate)};
  if (is_left_out(match, pairing.name, standard)) {
    pairing.verdict = Verdict::ignored;
  } else if (candidate == nullptr) {
    pairing.fault = {"missing", "the candidate lacks it"};
  } else if (candidate->fault) {
    pairing.fault = {candidate->fault->kind,
                     concat(reference != nullptr && reference->fault &&
                                    reference->fault->reason == candidate->fault->reason
                                ? "on both sides, "
                                : "in the candidate, ",
                            candidate->fault->reason)};
  } else if (reference == nullptr) {
    pairing.verdict = standard.allows_new_shapes ? Verdict::added : Verdict::faulty;
    pairing.fault = {"missing", "the reference lacks it"};
  } else if (reference->fault) {
    pairing.fault = {reference->fault->kind, "in the reference, " + reference->fault->reason};
  } else {
    const double gain = pairing.candidate->median / pairing.reference->median;
    pairing.ratio = better == Better::higher ? gain : 1 / gain;
    pairing.verdict =
        pairing.ratio > standard.min_ratio * (1 + rounding) ? Verdict::fast_enough : Verdict::slow;
  }
  return pairing;
}

}  // namespace

std::vector<Pairing> compare(const Results& reference, const Results& candidate, const Standard& standard,
                             const Reading& reading) {
  const Better better = common_direction(reference, candidate, reading);
  std::vector<Pairing> pairings;
  for (const Match& match : match_up(reference, candidate)) {
    pairings.push_back(weigh(match, better, standard));
  }
  std::ranges::stable_sort(pairings, {},
                           [](const Pairing& one) { return std::pair(one.verdict, one.ratio); });
  return pairings;
}

}  // namespace gatehouse::bench
