#include "bench/results.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/pattern.hpp"

namespace gatehouse::bench {
namespace {

/// Keeps the shapes whose names contain the implementation: for "naive", "BM_naive/64" becomes "BM_*/64".
void keep_implementation(Results& results, const std::string& implementation) {
  const Pattern word(concat("(?i)(^|[^[:alnum:]])", Pattern::literal(implementation), "($|[^[:alnum:]_])"));
  const Pattern part(concat("(?i)(^|[^[:alnum:]])", Pattern::literal(implementation), "($|[^[:alnum:]])"));
  // "gemm" does not match "gemm_tiled" if there is also a plain "gemm".
  const bool is_whole_name =
      std::ranges::any_of(results.shapes, [&word](const auto& entry) { return word.occurs_in(entry.first); });
  const Pattern& pattern = is_whole_name ? word : part;
  std::map<std::string, Shape> kept;
  for (auto& [key, shape] : results.shapes) {
    if (pattern.occurs_in(key)) {
      shape.name = pattern.replace_all(shape.name, "\\1*\\2");
      kept.emplace(pattern.replace_all(key, "\\1*\\2"), std::move(shape));
    }
  }
  if (kept.empty() && !results.shapes.empty()) {
    throw UsageError(concat(results.source, " has no benchmark or column named '", implementation,
                            "'; use a word from one of its names, such as '",
                            results.shapes.begin()->second.name, '\''));
  }
  results.shapes = std::move(kept);
}

void reject_unsupported_file(std::string_view text, const std::string& source) {
  if (text.size() > max_result_bytes) {
    throw UsageError(concat(source, " is larger than 64 MiB; write fewer repetitions or shapes to it"));
  }
  if (text.starts_with("PK\3\4") || text.starts_with("\xD0\xCF\x11\xE0")) {
    throw UsageError(concat(source, " is a workbook or an archive; save the table as CSV"));
  }
  if (includes(text, '\0')) {
    throw UsageError(concat(source, " is UTF-16 or not text at all; save it as UTF-8, as in \"CSV UTF-8\""));
  }
}

}  // namespace

void Shape::add(double sample) {
  if (std::isfinite(sample) && sample > 0) {
    samples.push_back(sample);
  } else if (!error) {
    error = ShapeError{ShapeStatus::invalid, concat("its value is ", std::isnan(sample)   ? "NaN"
                                                                     : std::isinf(sample) ? "infinite"
                                                                     : sample < 0         ? "negative"
                                                                                          : "zero")};
  }
}

Shape& Results::shape(const std::string& key, const std::string& name) {
  return shapes.try_emplace(key, Shape{name}).first->second;
}

void Results::set_unit(const Unit& found) {
  if (unit && unit != found.base) {
    throw UsageError(concat(source, " gives ", metric, " both in ", unit->empty() ? "no unit" : *unit,
                            " and in ", found.base.empty() ? "no unit" : found.base,
                            "; use one kind of unit for all its values"));
  }
  unit = found.base;
}

void Results::merge(const Results& round) {
  const ShapeError absent{ShapeStatus::incomplete, "it is missing from one of the rounds"};
  for (auto& [key, known] : shapes) {
    known.error = known.error || round.shapes.contains(key) ? known.error : absent;
  }
  for (const auto& [key, more] : round.shapes) {
    const bool is_new = !shapes.contains(key);
    Shape& known = shape(key, more.name);
    append(known.samples, more.samples);
    known.noise = std::max(known.noise, more.noise);
    known.error = is_new ? absent : known.error ? known.error : more.error;
  }
}

std::string option_name(const BenchSettings& settings, std::string_view key) {
  return settings.location.source == command_line_source ? concat("--", key) : concat('`', key, '`');
}

Results read_results(std::string_view text, const std::string& source, const BenchSettings& settings,
                     const std::string& implementation) {
  reject_unsupported_file(text, source);
  Results results{source};
  bool is_picked = implementation.empty();
  if (trim(text).empty()) {
    return results;
  }
  if (trim(text).starts_with('{') || Pattern(R"(^\s*\[\s*[{\]])").occurs_in(text)) {
    is_picked |= read_json(text, settings, implementation, results);
  } else {
    is_picked |= read_table(text, settings, implementation, results);
  }
  if (!is_picked) {
    keep_implementation(results, implementation);
  }
  const auto by_unit = Unit{results.unit.value_or("")}.better();
  results.better = settings.better ? settings.better : by_unit ? by_unit : results.better;
  return results;
}

Unit unit_of_metric(std::string_view metric, const BenchSettings& settings) {
  const auto given = unit_in(settings.unit);
  if (!settings.unit.empty() && !given) {
    throw UsageError(concat(option_name(settings, "unit"), " '", settings.unit,
                            "' is not known; give a time such as ms or a rate such as GB/s"));
  }
  return unit_in(metric).value_or(given.value_or(Unit()));
}

}  // namespace gatehouse::bench
