#pragma once

// One implementation's figures, whatever wrote them.

#include <map>
#include <vector>

#include "base/text.hpp"
#include "bench/units.hpp"

namespace gatehouse::bench {

constexpr size_t max_result_bytes = size_t{64} << 20;

/// Why a shape has no figure that can be trusted.
struct Fault {
  /// "errored", "invalid" or "incomplete".
  std::string kind;
  std::string reason;
};

struct Shape {
  std::string name;
  /// One for each repetition, in the base of the unit. Each is finite and above zero.
  std::vector<double> samples{};
  /// The relative standard deviation, where the file states it in place of the repetitions.
  std::optional<double> noise{};
  std::optional<Fault> fault{};

  /// Takes a figure that is no measurement as a fault.
  void add(double sample);
};

struct Results {
  /// What to call them in a message.
  std::string source;
  std::string metric{};
  /// The base of the unit; empty if it is not stated.
  std::string unit{};
  std::optional<Better> better{};
  std::string hardware{};
  /// By what makes two shapes the same, however a file spells them.
  std::map<std::string, Shape> shapes{};
  bool is_unit_settled = false;

  Shape& shape(const std::string& key, const std::string& name);
  /// Throws UsageError if another unit was found before.
  void measures_in(const Unit& found);
  /// Adds the repetitions of a later run of the same benchmark.
  void absorb(const Results& round);
};

/// What the user says about a file, where it does not speak for itself.
struct Reading {
  /// Picks one implementation from a file that has several.
  std::string implementation;
  /// Their columns are no part of the shape.
  Strings other_implementations;
  std::string metric;
  std::string unit;
  std::optional<Better> better;
  Strings shape_columns;
  std::optional<char> decimal_mark;
  bool is_from_command_line = false;

  /// "--metric" or "`metric`", for a remedy.
  std::string option(std::string_view key) const;
};

/// Reads Google Benchmark's JSON, NVBench's JSON or a table. Throws UsageError, naming `source`.
Results read_results(std::string_view text, const std::string& source, const Reading& reading);

}  // namespace gatehouse::bench
