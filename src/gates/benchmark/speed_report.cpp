#include "gates/benchmark/speed_report.hpp"

#include <cmath>

#include "bench/comparison.hpp"
#include "bench/numbers.hpp"

namespace gatehouse {
namespace {

using bench::Pairing;
using BenchmarkSettings = GateSettings::Benchmark;
using Verdict = Pairing::Verdict;

constexpr size_t max_ignored_names = 5;
/// One shape that is far ahead must not shrink the other bars to nothing.
constexpr double longest_bar_ratio = 2;

bench::Reading reading_of(const BenchmarkSettings& settings) {
  bench::Reading reading;
  reading.other_implementations = {settings.reference_name, settings.candidate_name};
  reading.metric = settings.metric;
  reading.unit = settings.unit;
  reading.shape_columns = settings.shape;
  reading.is_from_command_line = settings.location.source == command_line_source;
  if (settings.better) {
    reading.better =
        settings.better == BenchmarkSettings::Better::lower ? bench::Better::lower : bench::Better::higher;
  }
  if (settings.decimal) {
    reading.decimal_mark = settings.decimal == BenchmarkSettings::Decimal::comma ? ',' : '.';
  }
  return reading;
}

bench::Results read_rounds(const BenchmarkOutput& output, bench::Reading reading,
                           const std::string& implementation) {
  reading.implementation = implementation;
  bench::Results results = read_results(output.rounds.at(0), output.source, reading);
  for (size_t round = 1; round < output.rounds.size(); ++round) {
    results.absorb(read_results(output.rounds[round], output.source, reading));
  }
  return results;
}

std::string percent(std::optional<double> noise) {
  return noise ? concat("±", bench::with_decimals(*noise * 100, 1), '%') : "";
}

double joint_noise(const Pairing& shape) {
  return std::hypot(shape.reference->noise.value_or(0), shape.candidate->noise.value_or(0));
}

std::string status_word(const Pairing& shape) {
  constexpr std::array words{"", "slow", "ok", "new", "ignored"};
  return shape.verdict == Verdict::faulty ? shape.fault.kind : words.at(static_cast<size_t>(shape.verdict));
}

Table speed_table(const std::vector<Pairing>& shapes, const std::string& unit) {
  Table table{.name_columns = 2,
              .rows = {{"shape", "", "reference", "noise", "candidate", "noise", "speed"}}};
  for (const Pairing& shape : shapes) {
    if (shape.verdict == Verdict::ignored) {
      continue;
    }
    Strings& row = table.rows.emplace_back(Strings{shape.name, status_word(shape)});
    for (const auto& figure : {shape.reference, shape.candidate}) {
      row.push_back(figure ? bench::scaled(figure->median, unit) : "-");
      row.push_back(figure ? percent(figure->noise) : "");
    }
    row.push_back(shape.ratio > 0 ? speed_text(shape.ratio) : "-");
    table.bars.push_back(speed_bar(shape.ratio));
  }
  return table;
}

Record shape_record(const Pairing& shape) {
  Record record{{"name", shape.name}, {"status", status_word(shape)}};
  for (const auto& [side, figure] :
       {std::pair("reference", shape.reference), std::pair("candidate", shape.candidate)}) {
    if (figure) {
      record.insert({{side, figure->median}, {concat(side, "_runs"), static_cast<int64_t>(figure->runs)}});
    }
    if (figure && figure->noise) {
      record[concat(side, "_noise")] = *figure->noise;
    }
  }
  if (shape.ratio > 0) {
    record["ratio"] = shape.ratio;
  }
  return record;
}

Finding shape_finding(const Pairing& shape, const BenchmarkSettings& settings, double limit,
                      const bench::Reading& reading) {
  if (shape.verdict == Verdict::slow) {
    return {.code = "bench/slow",
            .message = concat(shape.name, " runs at ", speed_text(shape.ratio),
                              " the reference's speed, and must be above ", settings.min_ratio),
            .hint = shape.ratio * (1 + joint_noise(shape)) > limit
                        ? "that is within the noise; measure again with more repetitions, on a quiet machine"
                        : "make it faster"};
  }
  return {.code = "bench/" + shape.fault.kind,
          .message = concat(shape.name, ": ", shape.fault.reason),
          .hint = concat("have both sides measure it, or leave it out with ", reading.option("ignore"))};
}

std::vector<Finding> speed_findings(const std::vector<Pairing>& shapes, const BenchmarkSettings& settings,
                                    double limit, const bench::Reading& reading) {
  std::vector<Finding> findings;
  Strings ignored;
  size_t compared = 0;
  for (const Pairing& shape : shapes) {
    compared += shape.ratio > 0 ? 1U : 0U;
    if (shape.verdict <= Verdict::slow) {
      findings.push_back(shape_finding(shape, settings, limit, reading));
    } else if (shape.verdict == Verdict::ignored) {
      ignored.push_back(shape.name);
    }
  }
  const auto is_one_sided = [](const Pairing& shape) { return shape.fault.kind == "missing"; };
  if (compared == 0 && (findings.empty() || std::ranges::all_of(shapes, is_one_sided))) {
    findings.insert(
        findings.begin(),
        {.code = "bench/nothing-compared",
         .message = "no shape has a figure on both sides",
         .hint = concat("see that both ran; if they name their shapes differently, set ",
                        reading.option("reference-name"), " and ", reading.option("candidate-name"),
                        ", or for a table ", reading.option("shape"))});
  }
  if (!ignored.empty()) {
    findings.push_back(note("bench/ignored", "left out: " + join_first(ignored, max_ignored_names)));
  }
  return findings;
}

std::string speed_summary(const std::vector<Pairing>& shapes, const BenchmarkSettings& settings,
                          const std::string& metric) {
  const auto count = [&shapes](Verdict verdict) {
    return static_cast<size_t>(std::ranges::count(shapes, verdict, &Pairing::verdict));
  };
  const auto worst = std::ranges::find_if(shapes, [](const Pairing& shape) { return shape.ratio > 0; });
  return concat(
      count(Verdict::fast_enough), " of ",
      pluralize(shapes.size() - count(Verdict::ignored) - count(Verdict::added), "shape"), " above ",
      settings.min_ratio, "× the reference's speed",
      worst != shapes.end() ? concat(" by ", metric, ", the slowest at ", speed_text(worst->ratio)) : "");
}

}  // namespace

std::optional<double> SpeedData::worst_ratio() const {
  const auto worst = std::ranges::find_if(shapes, [](const Pairing& shape) { return shape.ratio > 0; });
  return worst != shapes.end() ? std::optional(worst->ratio) : std::nullopt;
}

Record SpeedData::record() const {
  Record all{{"min_ratio", min_ratio}, {"metric", metric}, {"unit", unit}, {"hardware", hardware}};
  if (!shapes.empty()) {
    Records records;
    std::ranges::transform(shapes, std::back_inserter(records), shape_record);
    all["shapes"] = std::move(records);
  }
  if (const auto worst = worst_ratio()) {
    all["worst_ratio"] = *worst;
  }
  return all;
}

std::string speed_text(double ratio) {
  return bench::with_decimals(std::floor(ratio * 1000 + 1e-6) / 1000, 3) + "×";
}

size_t speed_bar(double ratio) {
  return static_cast<size_t>(std::clamp(ratio, 0.0, longest_bar_ratio) * 1000);
}

void report_speed(const BenchmarkOutput& reference, const BenchmarkOutput& candidate,
                  ReferenceKind reference_kind, const BenchmarkSettings& settings,
                  const std::string& hardware, Result& result) {
  const bench::Reading reading = reading_of(settings);
  const bench::Results before =
      read_rounds(reference, reading,
                  reference_kind == ReferenceKind::base ? settings.candidate_name : settings.reference_name);
  const bench::Results after = read_rounds(candidate, reading, settings.candidate_name);
  bench::Standard standard{
      bench::plain_number(settings.min_ratio).value(), {}, reference_kind == ReferenceKind::base};
  for (const std::string& pattern : settings.ignore) {
    standard.ignored.emplace_back(pattern);
  }
  const std::vector<Pairing> shapes = compare(before, after, standard, reading);
  std::ranges::move(speed_findings(shapes, settings, standard.min_ratio, reading),
                    std::back_inserter(result.findings));
  if (!before.hardware.empty() && !after.hardware.empty() && before.hardware != after.hardware) {
    result.findings.push_back({.code = "bench/hardware",
                               .message = concat("the reference ran on ", before.hardware,
                                                 ", and the candidate on ", after.hardware),
                               .hint = "measure both on one machine",
                               .level = Level::warn});
  }
  const std::string& unit = (after.is_unit_settled ? after : before).unit;
  const std::string metric = lower(before.metric) == lower(after.metric)
                                 ? after.metric
                                 : concat(after.metric, " against ", before.metric);
  result.summary = concat(speed_summary(shapes, settings, metric), hardware.empty() ? "" : ", on ", hardware);
  result.data = RuleData(SpeedData{shapes, standard.min_ratio, after.metric, unit,
                                   hardware.empty() ? after.hardware : hardware});
  if (Table table = speed_table(shapes, unit); table.rows.size() > 1) {
    result.tables.push_back(std::move(table));
  }
}

}  // namespace gatehouse
