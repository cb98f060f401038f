// Reads the JSON of Google Benchmark, NVBench and pytest-benchmark, and rows written as JSON.

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "bench/results.hpp"

namespace gatehouse::bench {
namespace {

using Json = nlohmann::ordered_json;

constexpr int max_json_nesting = 64;

const Json& member(const Json& object, const std::string& key) {
  static const Json absent;
  return object.contains(key) ? object[key] : absent;
}

/// NVBench writes its numbers as strings.
double to_double(const Json& value) {
  return value.is_number()   ? value.get<double>()
         : value.is_string() ? parse_double(value.get<std::string>()).value_or(NAN)
                             : NAN;
}

double google_sample(const Json& run, const BenchSettings& settings, Results& results) {
  const bool is_time = results.metric == "real_time" || results.metric == "cpu_time";
  const Unit unit = unit_of_metric(is_time ? run.value("time_unit", "ns") : results.metric, settings);
  if (run.contains(results.metric)) {
    results.set_unit(unit);
  }
  return to_double(member(run, results.metric)) * unit.factor;
}

void read_google_runs(const std::vector<const Json*>& runs, const BenchSettings& settings, Results& results,
                      Shape& shape) {
  std::map<std::string, double> aggregates;
  size_t expected = 0;
  for (const Json* run : runs) {
    if (run->value("error_occurred", false)) {
      shape.error = {ShapeStatus::errored, "it reported an error: " + run->value("error_message", "")};
    } else if (run->value("skipped", false)) {
      shape.error = {ShapeStatus::errored, "it was skipped: " + run->value("skip_message", "")};
    } else if (run->value("run_type", "") == "aggregate") {
      aggregates[run->value("aggregate_name", "")] = google_sample(*run, settings, results);
    } else {
      shape.add(google_sample(*run, settings, results));
      expected = std::max(expected, run->value("repetitions", size_t{0}));
    }
  }
  if (shape.error) {
    return;
  }
  if (shape.samples.size() < expected) {
    shape.error = {ShapeStatus::incomplete,
                   concat("it has ", shape.samples.size(), " of its ", expected, " repetitions")};
  } else if (shape.samples.empty() && !aggregates.contains("median")) {
    shape.error = {ShapeStatus::incomplete, "it has neither repetitions nor their median"};
  } else if (shape.samples.empty()) {
    shape.add(aggregates["median"]);
    shape.noise = aggregates.contains("stddev") ? std::optional(aggregates["stddev"] / aggregates["median"])
                                                : std::nullopt;
  }
}

void read_google_benchmark(const Json& document, const BenchSettings& settings, Results& results) {
  results.metric = settings.metric.empty() ? "real_time" : settings.metric;
  if (const Json& context = member(document, "context"); context.contains("num_cpus")) {
    results.hardware = pluralize(context["num_cpus"].get<size_t>(), "CPU");
  }
  std::map<std::string, std::vector<const Json*>> runs;
  for (const Json& run : document["benchmarks"]) {
    // These entries only fit a curve through other runs.
    if (!run.contains("big_o") && !run.contains("rms")) {
      runs[without_run_settings(run.value("run_name", run.at("name").get<std::string>()))].push_back(&run);
    }
  }
  for (const auto& [name, repetitions] : runs) {
    read_google_runs(repetitions, settings, results, results.shape(name, name));
  }
  if (!results.unit && !settings.metric.empty() && !runs.empty()) {
    throw UsageError(concat(results.source, " has no metric named '", settings.metric, "'; set ",
                            option_name(settings, "metric"), " to real_time, cpu_time or a counter"));
  }
}

using Summaries = std::map<std::string, double>;

Summaries summaries_of(const Json& state) {
  Summaries values;
  for (const Json& summary : member(state, "summaries")) {
    for (const Json& datum : member(summary, "data")) {
      if (datum.value("name", "") == "value") {
        values[summary.value("tag", "")] = to_double(member(datum, "value"));
      }
    }
  }
  return values;
}

/// Only newer releases of NVBench write the medians.
std::string best_time_in(const Summaries& values) {
  const Strings tags{"nv/cold/time/gpu/median", "nv/cold/time/gpu/mean", "nv/cpu_only/time/cpu/median",
                     "nv/cpu_only/time/cpu/mean", "nv/batch/time/gpu/mean"};
  const auto found =
      std::ranges::find_if(tags, [&values](const std::string& tag) { return values.contains(tag); });
  return found != tags.end() ? *found : tags.front();
}

void read_nvbench_state(const Json& state, const BenchSettings& settings, Results& results, Shape& shape) {
  if (state.value("is_skipped", false)) {
    shape.error = {ShapeStatus::errored, "it was skipped: " + state.value("skip_reason", "")};
    return;
  }
  const Summaries values = summaries_of(state);
  const std::string tag = settings.metric.empty() ? best_time_in(values) : settings.metric;
  if (!values.contains(tag)) {
    shape.error = {ShapeStatus::incomplete, concat("it has no summary ", tag)};
    return;
  }
  const Unit unit = contains(tag, "/time/")             ? Unit{"s"}
                    : tag.ends_with("item_rate")        ? Unit{"/s"}
                    : tag.ends_with("bytes_per_second") ? Unit{"B/s"}
                                                        : unit_of_metric("", settings);
  results.metric = results.metric.empty() ? tag : results.metric;
  results.set_unit(unit);
  shape.add(values.at(tag) * unit.factor);
  const auto noise = values.find(tag.substr(0, tag.rfind('/')) + "/stdev/relative");
  shape.noise = noise != values.end() ? std::optional(noise->second) : std::nullopt;
}

void read_nvbench(const Json& document, const BenchSettings& settings, Results& results) {
  Strings devices;
  for (const Json& device : member(document, "devices")) {
    add_missing(devices, {device.value("name", "")});
  }
  results.hardware = join(devices, ", ");
  for (const Json& benchmark : document["benchmarks"]) {
    const std::string title = benchmark.at("name");
    if (member(benchmark, "states").empty()) {
      results.shape(title, title).error = {ShapeStatus::incomplete, "it did not run"};
    }
    for (const Json& state : member(benchmark, "states")) {
      std::string name = concat(title, ' ', state.at("name").get<std::string>());
      if (member(benchmark, "devices").size() < 2) {
        name = Pattern(R"( Device=-?\d+)").replace_all(name, "");
      }
      read_nvbench_state(state, settings, results, results.shape(name, name));
    }
  }
}

std::string cell_text(const Json& value) {
  return value.is_array()    ? join(transformed<Strings>(value, cell_text), "x")
         : value.is_string() ? value.get<std::string>()
         : value.is_null()   ? ""
                             : value.dump();
}

/// The members of a nested object count as the row's own. If two have one name, each gets its object's too.
NamedCells cells_of(const Json& row) {
  std::vector<std::pair<std::string, NamedCells>> groups;
  std::map<std::string, size_t> uses;
  for (const auto& item : row.items()) {
    const Json& value = item.value();
    groups.emplace_back(value.is_object() ? item.key() : "",
                        value.is_object() ? cells_of(value) : NamedCells{{item.key(), cell_text(value)}});
    std::ranges::for_each(groups.back().second, [&uses](const auto& cell) { ++uses[cell.first]; });
  }
  NamedCells cells;
  for (const auto& [owner, members] : groups) {
    for (const auto& [name, value] : members) {
      cells.emplace_back(uses[name] > 1 && !owner.empty() ? concat(owner, " (", name, ')') : name, value);
    }
  }
  return cells;
}

void read_pytest_benchmark(const Json& document, const BenchSettings& settings, Results& results) {
  results.metric = settings.metric.empty() ? "median" : settings.metric;
  results.hardware = member(member(document, "machine_info"), "cpu").is_object()
                         ? document["machine_info"]["cpu"].value("brand_raw", "")
                         : "";
  std::map<std::string, size_t> uses;
  std::ranges::for_each(document["benchmarks"], [&uses](const Json& one) { ++uses[one.at("name")]; });
  for (const Json& benchmark : document["benchmarks"]) {
    const Json& stats = benchmark.at("stats");
    const Json& own = member(benchmark, "extra_info");
    const bool is_own = own.contains(results.metric);
    if (!is_own && !is_one_of(results.metric, "median mean min max q1 q3 ops")) {
      throw UsageError(concat(results.source, " has no metric named '", results.metric, "'; set ",
                              option_name(settings, "metric"),
                              " to median, mean, min, max, ops or a key of extra_info"));
    }
    const Unit unit =
        is_own ? unit_of_metric(results.metric, settings) : Unit{results.metric == "ops" ? "/s" : "s"};
    // The full name has the test's file, which differs if each side has a file of its own.
    const std::string name = benchmark.at(uses[benchmark.at("name")] > 1 ? "fullname" : "name");
    Shape& shape = results.shape(name, name);
    for (const auto& [key, value] : cells_of(member(benchmark, "params"))) {
      shape.parameters += concat(key, '=', value, ' ');
    }
    results.set_unit(unit);
    shape.add(to_double(member(is_own ? own : stats, results.metric)) * unit.factor);
    shape.noise = to_double(member(stats, "stddev")) / to_double(member(stats, "mean"));
  }
}

bool is_list_of_rows(const Json& value) {
  return value.is_array() && std::ranges::all_of(value, &Json::is_object);
}

/// The document itself, the only list of objects in it, or else the document as one row.
CellTable rows_of(const Json& document, const std::string& source) {
  std::vector<const Json*> lists;
  for (const Json& value : document) {
    append(lists,
           document.is_object() && is_list_of_rows(value) ? std::vector{&value} : std::vector<const Json*>());
  }
  const Json rows = lists.size() == 1      ? *lists.front()
                    : document.is_object() ? Json::array({document})
                                           : document;
  if (lists.size() > 1 || rows.empty() || !is_list_of_rows(rows)) {
    throw UsageError(concat(source,
                            " is JSON without a list of `benchmarks` or of rows; write one list with an "
                            "object for each row, as in ",
                            R"([{"n": 512, "time_ms": 1.5}])"));
  }
  CellTable table{.heading = {1, {}}, .rows = {}};
  for (const Json& row : rows) {
    table.add_row(table.rows.size() + 1, cells_of(row));
  }
  return table;
}

/// JSON Lines become a list.
Json parse_document(std::string_view text, const std::string& source) {
  // Google Benchmark and Python write NaN and infinity without quotes, which JSON does not allow.
  const BytePattern bare(R"((?i)(":\s*)-?(?:nan|inf|infinity)\b)");
  const BytePattern between_rows(R"(\}[ \t\r]*\n\s*\{)");
  std::string json = bare.replace_all(std::string(text), "\\1null");
  if (between_rows.occurs_in(json) && trim(json).starts_with('{')) {
    json = concat('[', between_rows.replace_all(json, "},{"), ']');
  }
  return Json::parse(json, [&source](int depth, auto, auto&) {
    if (depth > max_json_nesting) {
      throw UsageError(
          concat(source, " is nested more than ", max_json_nesting, " deep; give a benchmark's own output"));
    }
    return true;
  });
}

}  // namespace

std::string without_run_settings(const std::string& name) {
  static const Pattern setting(R"(/(?:repeats|min_time|min_warmup_time|iterations):[\d.]+)");
  return setting.replace_all(name, "");
}

bool read_json(std::string_view text, const BenchSettings& settings, const std::string& implementation,
               Results& results) try {
  const Json document = parse_document(text, results.source);
  const Json& benchmarks = member(document, "benchmarks");
  const auto has_member = [&benchmarks](const char* key) {
    return !benchmarks.empty() && benchmarks.front().contains(key);
  };
  const bool is_list = benchmarks.is_array();
  if (is_list && (document.contains("devices") || has_member("states"))) {
    read_nvbench(document, settings, results);
  } else if (is_list && has_member("stats")) {
    read_pytest_benchmark(document, settings, results);
  } else if (is_list && (document.contains("context") || benchmarks.empty() || has_member("real_time") ||
                         has_member("error_occurred") || has_member("run_type"))) {
    read_google_benchmark(document, settings, results);
  } else {
    return read_table(rows_of(document, results.source), settings, implementation, results);
  }
  return false;
} catch (const Json::parse_error& error) {
  throw UsageError(
      error.byte >= trim_end(text).size()
          ? concat(results.source, " is truncated; check whether the benchmark crashed, and run it again")
          : concat(results.source, " is not valid JSON near byte ", error.byte,
                   "; have the benchmark write a file of its own, as with --benchmark_out or --json"));
} catch (const Json::exception& error) {
  const std::string_view what = error.what();
  throw UsageError(
      concat(results.source, " is not in the format of Google Benchmark, NVBench or pytest-benchmark (",
             what.substr(what.find(' ') + 1), "); give the output of one of them, or a CSV table"));
}

}  // namespace gatehouse::bench
