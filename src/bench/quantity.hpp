#pragma once

// Numbers and units, as benchmarks and spreadsheets write them.

#include "settings/gate.hpp"

namespace gatehouse::bench {

using Better = GateSettings::Benchmark::Better;

/// A number in a cell of a table, whose decimal mark may not be known yet.
struct CellNumber {
  /// With its sign, marks and exponent.
  std::string digits;
  /// What follows the digits, such as "ms".
  std::string_view suffix;

  /// Returns nothing unless `cell` starts with a number.
  static std::optional<CellNumber> parse(std::string_view cell);

  /// Returns nothing if the digits are not a number with this decimal mark.
  std::optional<double> value(char decimal_mark) const;
  /// The only decimal mark that makes it a number. Nothing if both do, as in "12" and "1,234".
  std::optional<char> required_mark() const;
  bool is_ambiguous() const { return value('.') && value(',') && value('.') != value(','); }
};

struct Unit {
  /// "s", "cycles", or a rate such as "B/s". Empty if it is not known.
  std::string base;
  /// The size of this unit in `base`.
  double factor = 1;

  std::optional<Better> better() const;
};

/// The unit that a label states, as in "ms", "time_us", "Bandwidth (GB/s)" and "bytes_per_second".
std::optional<Unit> unit_in(std::string_view label);

/// Gives "1.25 ms" for 0.00125 and "s".
std::string format_quantity(double value, const std::string& base);
std::string with_decimals(double value, int decimals);

}  // namespace gatehouse::bench
