#pragma once

// The measurements of one implementation, in a form that does not depend on the file's format.

#include "bench/table.hpp"

namespace gatehouse {

/// The `source` of settings that were given as options. Hints then spell them as options too.
constexpr std::string_view command_line_source = "the command line";

}  // namespace gatehouse

namespace gatehouse::bench {

using BenchSettings = GateSettings::Benchmark;

constexpr size_t max_result_bytes = size_t{64} << 20;

/// The worst come first. Those before `slow` mean that the shape has no usable measurement.
enum class ShapeStatus { missing, errored, invalid, incomplete, slow, ok, added, ignored };

constexpr auto names_of(ShapeStatus /*type*/) {
  return std::to_array<std::string_view>(
      {"missing", "errored", "invalid", "incomplete", "slow", "ok", "new", "ignored"});
}

/// Why a shape has no usable measurement.
struct ShapeError {
  ShapeStatus status;
  std::string reason;
};

struct Shape {
  std::string name;
  /// One for each repetition, in the base unit. Each is finite and above zero.
  std::vector<double> samples{};
  /// The relative standard deviation, if the file gives that instead of the repetitions.
  std::optional<double> noise{};
  std::optional<ShapeError> error{};
  /// Its values by name, as in "M=512 N=64", if the file has more of them than `name` shows.
  std::string parameters{};

  /// Sets `error` instead if the sample cannot be a measurement.
  void add(double sample);
};

struct Results {
  /// What messages call these results.
  std::string source;
  std::string metric{};
  /// The base unit. It is empty if the file does not state one, and nothing if the file has no samples.
  std::optional<std::string> unit{};
  std::optional<Better> better{};
  std::string hardware{};
  /// The key is the same for a shape however a file spells it.
  std::map<std::string, Shape> shapes{};

  Shape& shape(const std::string& key, const std::string& name);
  /// Throws UsageError if an earlier sample had another base unit.
  void set_unit(const Unit& found);
  /// Adds the repetitions of a later round of the same benchmark.
  void merge(const Results& round);
};

/// Reads one of the formats in docs/benchmarks.md. `implementation` picks one from a file that has
/// several. Throws UsageError, naming `source`.
Results read_results(std::string_view text, const std::string& source, const BenchSettings& settings,
                     const std::string& implementation = {});

/// "--metric" or "`metric`", for a hint.
std::string option_name(const BenchSettings& settings, std::string_view key);

// The rest is for the readers of the formats.

// Each returns whether `implementation` was found as a column, or as a value in one.
bool read_json(std::string_view text, const BenchSettings& settings, const std::string& implementation,
               Results& results);
bool read_table(CellTable table, const BenchSettings& settings, const std::string& implementation,
                Results& results);
bool read_table(std::string_view text, const BenchSettings& settings, const std::string& implementation,
                Results& results);
/// The unit that the name of a metric states, or else the one in the settings.
Unit unit_of_metric(std::string_view metric, const BenchSettings& settings);
/// Removes the parts of a Google Benchmark name that only say how long it ran.
std::string without_run_settings(const std::string& name);

}  // namespace gatehouse::bench
