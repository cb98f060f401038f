#include "bench/results.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "bench/readers.hpp"

namespace gatehouse::bench {
namespace {

/// Keeps the shapes that have the name in theirs, as "BM_naive/64" has "naive", and puts "*" in its place.
void keep_implementation(Results& results, const std::string& implementation) {
  const Pattern word(concat("(?i)(^|[^[:alnum:]])", Pattern::literal(implementation), "($|[^[:alnum:]_])"));
  const Pattern part(concat("(?i)(^|[^[:alnum:]])", Pattern::literal(implementation), "($|[^[:alnum:]])"));
  // "gemm" does not mean "gemm_tiled" where there is a plain "gemm" too.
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
                            "'; give a name that it has, as a part of '", results.shapes.begin()->second.name,
                            '\''));
  }
  results.shapes = std::move(kept);
}

void refuse_other_formats(std::string_view text, const std::string& source) {
  if (text.size() > max_result_bytes) {
    throw UsageError(concat(source, " is larger than 64 MiB; write fewer repetitions or shapes to it"));
  }
  if (text.starts_with("PK\3\4") || text.starts_with("\xD0\xCF\x11\xE0")) {
    throw UsageError(concat(source, " is a workbook or an archive; save the table as CSV"));
  }
  if (includes(text, '\0')) {
    throw UsageError(concat(source, " is UTF-16 or no text at all; save it as UTF-8, as in \"CSV UTF-8\""));
  }
}

}  // namespace

void Shape::add(double sample) {
  if (std::isfinite(sample) && sample > 0) {
    samples.push_back(sample);
  } else if (!fault) {
    fault = Fault{"invalid", concat("its figure is ", std::isnan(sample)   ? "NaN"
                                                      : std::isinf(sample) ? "infinite"
                                                      : sample < 0         ? "negative"
                                                                           : "zero")};
  }
}

Shape& Results::shape(const std::string& key, const std::string& name) {
  return shapes.try_emplace(key, Shape{name}).first->second;
}

void Results::measures_in(const Unit& found) {
  if (!is_unit_settled) {
    unit = found.base;
    is_unit_settled = true;
  } else if (unit != found.base) {
    throw UsageError(concat(source, " gives ", metric, " both in ", unit.empty() ? "no unit" : unit,
                            " and in ", found.base.empty() ? "no unit" : found.base,
                            "; give all its figures one kind of unit"));
  }
}

void Results::absorb(const Results& round) {
  const Fault absent{"incomplete", "it is missing from one of the rounds"};
  for (auto& [key, known] : shapes) {
    known.fault = known.fault || round.shapes.contains(key) ? known.fault : absent;
  }
  for (const auto& [key, more] : round.shapes) {
    const bool is_new = !shapes.contains(key);
    Shape& known = shape(key, more.name);
    known.samples.insert(known.samples.end(), more.samples.begin(), more.samples.end());
    known.noise = std::max(known.noise, more.noise);
    known.fault = is_new ? absent : known.fault ? known.fault : more.fault;
  }
}

std::string Reading::option(std::string_view key) const {
  return is_from_command_line ? concat("--", key) : concat('`', key, '`');
}

Results read_results(std::string_view text, const std::string& source, const Reading& reading) {
  refuse_other_formats(text, source);
  text = without_bom(text);
  Results results{source};
  bool is_picked = reading.implementation.empty();
  if (trim(text).empty()) {
    return results;
  }
  if (trim(text).starts_with('{') || Pattern(R"(^\s*\[\s*[{\]])").occurs_in(text)) {
    read_json(text, reading, results);
  } else {
    is_picked |= read_table(text, reading, results);
  }
  if (!is_picked) {
    keep_implementation(results, reading.implementation);
  }
  if (const auto by_unit = Unit{results.unit}.better(); reading.better || by_unit) {
    results.better = reading.better ? reading.better : by_unit;
  }
  return results;
}

Unit unit_of_metric(std::string_view metric, const Reading& reading) {
  const auto given = unit_in(reading.unit);
  if (!reading.unit.empty() && !given) {
    throw UsageError(concat(reading.option("unit"), " '", reading.unit,
                            "' is not known; give a time such as ms or a rate such as GB/s"));
  }
  return unit_in(metric).value_or(given.value_or(Unit()));
}

}  // namespace gatehouse::bench
