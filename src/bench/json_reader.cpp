// The JSON of Google Benchmark and of NVBench.

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "bench/numbers.hpp"
#include "bench/readers.hpp"

namespace gatehouse::bench {
namespace {

using Json = nlohmann::json;

constexpr int deepest_nesting = 64;

const Json& member(const Json& object, const std::string& key) {
  static const Json absent;
  return object.contains(key) ? object[key] : absent;
}

/// NVBench writes its figures as strings.
double figure_of(const Json& value) {
  return value.is_number()   ? value.get<double>()
         : value.is_string() ? plain_number(value.get<std::string>()).value_or(NAN)
                             : NAN;
}

class GoogleReader {
 public:
  GoogleReader(const Reading& reading, Results& results) : reading_(reading), results_(results) {
    results_.metric = reading.metric.empty() ? "real_time" : reading.metric;
  }

  void read(const Json& document) {
    if (const Json& context = member(document, "context"); context.contains("num_cpus")) {
      results_.hardware = pluralize(context["num_cpus"].get<size_t>(), "CPU");
    }
    std::map<std::string, std::vector<const Json*>> runs;
    for (const Json& run : document["benchmarks"]) {
      // These fit a curve through other runs.
      if (!run.contains("big_o") && !run.contains("rms")) {
        runs[without_run_settings(run.value("run_name", run.at("name").get<std::string>()))].push_back(&run);
      }
    }
    for (const auto& [name, own] : runs) {
      read_runs(own, results_.shape(name, name));
    }
    if (!results_.is_unit_settled && !reading_.metric.empty() && !runs.empty()) {
      throw UsageError(concat(results_.source, " has no figure named '", reading_.metric, "'; set ",
                              reading_.option("metric"), " to real_time, cpu_time or a counter"));
    }
  }

 private:
  double measured(const Json& run) {
    const bool is_time = results_.metric == "real_time" || results_.metric == "cpu_time";
    const Unit unit = unit_of_metric(is_time ? run.value("time_unit", "ns") : results_.metric, reading_);
    if (run.contains(results_.metric)) {
      results_.measures_in(unit);
    }
    return figure_of(member(run, results_.metric)) * unit.factor;
  }

  void read_runs(const std::vector<const Json*>& runs, Shape& shape) {
    std::map<std::string, double> aggregates;
    size_t announced = 0;
    for (const Json* run : runs) {
      if (run->value("error_occurred", false)) {
        shape.fault = Fault{"errored", "it reported an error: " + run->value("error_message", "")};
      } else if (run->value("skipped", false)) {
        shape.fault = Fault{"errored", "it was skipped: " + run->value("skip_message", "")};
      } else if (run->value("run_type", "") == "aggregate") {
        aggregates[run->value("aggregate_name", "")] = measured(*run);
      } else {
        shape.add(measured(*run));
        announced = std::max(announced, run->value("repetitions", size_t{0}));
      }
    }
    if (shape.fault) {
      return;
    }
    if (shape.samples.size() < announced) {
      shape.fault =
          Fault{"incomplete", concat("it has ", shape.samples.size(), " of its ", announced, " repetitions")};
    } else if (shape.samples.empty() && !aggregates.contains("median")) {
      shape.fault = Fault{"incomplete", "it has neither repetitions nor their median"};
    } else if (shape.samples.empty()) {
      shape.add(aggregates["median"]);
      shape.noise = aggregates.contains("stddev") ? std::optional(aggregates["stddev"] / aggregates["median"])
                                                  : std::nullopt;
    }
  }

  const Reading& reading_;
  Results& results_;
};

using Summaries = std::map<std::string, double>;

Summaries summaries_of(const Json& state) {
  Summaries figures;
  for (const Json& summary : member(state, "summaries")) {
    for (const Json& datum : member(summary, "data")) {
      if (datum.value("name", "") == "value") {
        figures[summary.value("tag", "")] = figure_of(member(datum, "value"));
      }
    }
  }
  return figures;
}

/// Only newer releases write the medians.
std::string best_time_in(const Summaries& figures) {
  const Strings tags{"nv/cold/time/gpu/median", "nv/cold/time/gpu/mean", "nv/cpu_only/time/cpu/median",
                     "nv/cpu_only/time/cpu/mean", "nv/batch/time/gpu/mean"};
  const auto found =
      std::ranges::find_if(tags, [&figures](const std::string& tag) { return figures.contains(tag); });
  return found != tags.end() ? *found : tags.front();
}

void read_state(const Json& state, const Reading& reading, Results& results, Shape& shape) {
  if (state.value("is_skipped", false)) {
    shape.fault = Fault{"errored", "it was skipped: " + state.value("skip_reason", "")};
    return;
  }
  const Summaries figures = summaries_of(state);
  const std::string tag = reading.metric.empty() ? best_time_in(figures) : reading.metric;
  if (!figures.contains(tag)) {
    shape.fault = Fault{"incomplete", concat("it has no summary ", tag)};
    return;
  }
  const Unit unit = contains(tag, "/time/")             ? Unit{"s"}
                    : tag.ends_with("item_rate")        ? Unit{"/s"}
                    : tag.ends_with("bytes_per_second") ? Unit{"B/s"}
                                                        : unit_of_metric("", reading);
  results.metric = results.metric.empty() ? tag : results.metric;
  results.measures_in(unit);
  shape.add(figures.at(tag) * unit.factor);
  const auto noise = figures.find(tag.substr(0, tag.rfind('/')) + "/stdev/relative");
  shape.noise = noise != figures.end() ? std::optional(noise->second) : std::nullopt;
}

void read_nvbench(const Json& document, const Reading& reading, Results& results) {
  Strings devices;
  for (const Json& device : member(document, "devices")) {
    add_missing(devices, {device.value("name", "")});
  }
  results.hardware = join(devices, ", ");
  for (const Json& benchmark : document["benchmarks"]) {
    const std::string title = benchmark.at("name");
    if (member(benchmark, "states").empty()) {
      results.shape(title, title).fault = Fault{"incomplete", "it did not run"};
    }
    for (const Json& state : member(benchmark, "states")) {
      std::string name = concat(title, ' ', state.at("name").get<std::string>());
      if (member(benchmark, "devices").size() < 2) {
        name = Pattern(R"( Device=-?\d+)").replace_all(name, "");
      }
      read_state(state, reading, results, results.shape(name, name));
    }
  }
}

}  // namespace

std::string without_run_settings(const std::string& name) {
  static const Pattern setting(R"(/(?:repeats|min_time|min_warmup_time|iterations):[\d.]+)");
  return setting.replace_all(name, "");
}

void read_json(std::string_view text, const Reading& reading, Results& results) try {
  // Google Benchmark writes these bare, which JSON does not allow.
  const Pattern bare(R"((?i)(":\s*)-?(?:nan|inf|infinity)\b)", Pattern::Encoding::bytes);
  const Json document =
      Json::parse(bare.replace_all(std::string(text), "\\1null"), [&results](int depth, auto, auto&) {
        if (depth > deepest_nesting) {
          throw UsageError(concat(results.source, " is nested more than ", deepest_nesting,
                                  " deep; give a benchmark's own output"));
        }
        return true;
      });
  const Json& benchmarks = member(document, "benchmarks");
  if (!benchmarks.is_array()) {
    throw UsageError(concat(results.source,
                            " is JSON without a list of `benchmarks`; give the output of Google Benchmark or "
                            "NVBench, or a CSV table"));
  }
  if (document.contains("devices") || (!benchmarks.empty() && benchmarks.front().contains("states"))) {
    read_nvbench(document, reading, results);
  } else {
    GoogleReader(reading, results).read(document);
  }
} catch (const Json::parse_error& error) {
  throw UsageError(
      error.byte >= trim_end(text).size()
          ? concat(results.source,
                   " breaks off, so the run is not complete; see whether the benchmark crashed, and run it "
                   "again")
          : concat(results.source, " is not valid JSON near byte ", error.byte,
                   "; have the benchmark write a file of its own, as with --benchmark_out or --json"));
} catch (const Json::exception& error) {
  const std::string_view what = error.what();
  throw UsageError(concat(results.source, " is not as Google Benchmark or NVBench write it (",
                          what.substr(what.find(' ') + 1),
                          "); give the output of one of them, or a CSV table"));
}

}  // namespace gatehouse::bench
