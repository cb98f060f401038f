#include "gates/benchmark/speed_report.hpp"

#include <cmath>

namespace gatehouse {
namespace {

using bench::BenchSettings;
using bench::option_name;
using bench::ShapeResult;
using bench::ShapeStatus;

constexpr size_t max_ignored_names = 5;
/// One shape that is far ahead must not shrink the other bars to nothing.
constexpr double longest_bar_ratio = 2;

bench::Results read_rounds(const BenchmarkOutput& output, const BenchSettings& settings,
                           const std::string& implementation) {
  bench::Results results = bench::read_results(output.rounds.at(0), output.source, settings, implementation);
  for (size_t round = 1; round < output.rounds.size(); ++round) {
    results.merge(bench::read_results(output.rounds[round], output.source, settings, implementation));
  }
  return results;
}

size_t count_shapes(const SpeedData& data, ShapeStatus status) {
  return static_cast<size_t>(std::ranges::count(data.shapes, status, &ShapeResult::status));
}

Table speed_table(const SpeedData& data) {
  Table table{.name_columns = 2,
              .rows = {{"shape", "", "reference", "noise", "candidate", "noise", "speed"}}};
  for (const ShapeResult& shape : data.shapes) {
    if (shape.status == ShapeStatus::ignored) {
      continue;
    }
    Strings& row = table.rows.emplace_back(Strings{shape.name, std::string(name_of(shape.status))});
    for (const auto& side : {shape.reference, shape.candidate}) {
      row.push_back(side ? bench::format_quantity(side->median, data.unit) : "-");
      row.push_back(side && side->noise ? concat("±", bench::with_decimals(*side->noise * 100, 1), '%') : "");
    }
    row.push_back(speed_text(shape.ratio));
    table.bars.push_back(speed_bar(shape.ratio));
  }
  return table;
}

Record shape_record(const ShapeResult& shape) {
  Record record{{"name", shape.name}, {"status", std::string(name_of(shape.status))}};
  for (const auto& [key, side] :
       {std::pair("reference", shape.reference), std::pair("candidate", shape.candidate)}) {
    if (side) {
      record.insert({{key, side->median}, {concat(key, "_runs"), static_cast<int64_t>(side->runs)}});
    }
    if (side && side->noise) {
      record[concat(key, "_noise")] = *side->noise;
    }
  }
  if (shape.ratio > 0) {
    record["ratio"] = shape.ratio;
  }
  return record;
}

void check_shapes(const SpeedData& data, const BenchSettings& settings, std::vector<Finding>& findings) {
  const size_t added = count_shapes(data, ShapeStatus::added);
  if (added + count_shapes(data, ShapeStatus::ignored) == data.shapes.size() ||
      added + count_shapes(data, ShapeStatus::missing) == data.shapes.size()) {
    findings.push_back(
        {"bench/nothing-compared", "no shape has a measurement on both sides",
         concat("check that both ran; if they name their shapes differently, set ",
                option_name(settings, "reference-name"), " and ", option_name(settings, "candidate-name"),
                ", or for a table ", option_name(settings, "shape"))});
  }
  Strings ignored;
  for (const ShapeResult& shape : data.shapes) {
    if (shape.status < ShapeStatus::slow) {
      findings.push_back(
          {concat("bench/", name_of(shape.status)), concat(shape.name, ": ", shape.reason),
           "have both sides measure it, or leave it out with " + option_name(settings, "ignore")});
    } else if (shape.status == ShapeStatus::slow) {
      const double noise = std::hypot(shape.reference->noise.value_or(0), shape.candidate->noise.value_or(0));
      findings.push_back(
          {"bench/slow",
           concat(shape.name, " runs at ", speed_text(shape.ratio),
                  " the reference's speed, and must be above ", settings.min_ratio),
           shape.ratio * (1 + noise) > data.min_ratio
               ? "that is within the noise; measure again with more repetitions, on a quiet machine"
               : "make it faster"});
    } else if (shape.status == ShapeStatus::ignored) {
      ignored.push_back(shape.name);
    }
  }
  if (!ignored.empty()) {
    findings.push_back(note("bench/ignored", "left out: " + join_first(ignored, max_ignored_names)));
  }
}

}  // namespace

std::optional<double> SpeedData::worst_ratio() const {
  const auto worst = std::ranges::find_if(shapes, [](const ShapeResult& shape) { return shape.ratio > 0; });
  return worst != shapes.end() ? std::optional(worst->ratio) : std::nullopt;
}

Record SpeedData::record() const {
  Record all{{"min_ratio", min_ratio}, {"metric", metric}, {"unit", unit}, {"hardware", hardware}};
  if (!shapes.empty()) {
    std::ranges::transform(shapes, std::back_inserter(all["shapes"].emplace<Records>()), shape_record);
  }
  if (const auto worst = worst_ratio()) {
    all["worst_ratio"] = *worst;
  }
  return all;
}

std::string speed_text(double ratio) {
  return ratio > 0 ? bench::with_decimals(std::floor(ratio * 1000 + 1e-6) / 1000, 3) + "×" : "-";
}

size_t speed_bar(double ratio) {
  return static_cast<size_t>(std::clamp(ratio, 0.0, longest_bar_ratio) * 1000);
}

void report_speed(const BenchmarkOutput& reference, const BenchmarkOutput& candidate,
                  bench::ReferenceKind kind, const BenchSettings& settings, const std::string& hardware,
                  Result& result) {
  const bool is_base = kind == bench::ReferenceKind::base;
  const bench::Results theirs =
      read_rounds(reference, settings, is_base ? settings.candidate_name : settings.reference_name);
  const bench::Results ours = read_rounds(candidate, settings, settings.candidate_name);
  SpeedData data{compare(theirs, ours, settings, kind), parse_double(settings.min_ratio).value(), ours.metric,
                 ours.unit.value_or(theirs.unit.value_or("")), hardware.empty() ? ours.hardware : hardware};
  check_shapes(data, settings, result.findings);
  if (!theirs.hardware.empty() && !ours.hardware.empty() && theirs.hardware != ours.hardware) {
    result.findings.push_back({.code = "bench/hardware",
                               .message = concat("the reference ran on ", theirs.hardware,
                                                 ", but the candidate on ", ours.hardware),
                               .hint = "measure both on one machine",
                               .level = Level::warn});
  }
  const size_t shown = data.shapes.size() - count_shapes(data, ShapeStatus::ignored);
  result.summary = concat(count_shapes(data, ShapeStatus::ok), " of ",
                          pluralize(shown - count_shapes(data, ShapeStatus::added), "shape"), " above ",
                          settings.min_ratio, "× the reference's speed");
  if (const auto worst = data.worst_ratio()) {
    result.summary += concat(" by ", ours.metric,
                             lower(theirs.metric) == lower(ours.metric) ? "" : " against " + theirs.metric,
                             ", the slowest at ", speed_text(*worst));
  }
  result.summary += hardware.empty() ? "" : ", on " + hardware;
  if (shown > 0) {
    result.tables.push_back(speed_table(data));
  }
  result.data = RuleData(std::move(data));
}

}  // namespace gatehouse
