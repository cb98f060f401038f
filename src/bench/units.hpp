#pragma once

#include <optional>
#include <string>

namespace gatehouse::bench {

enum class Better { lower, higher };

struct Unit {
  /// "s", "cycles", or a rate such as "B/s". Empty if it is not known.
  std::string base;
  /// How many of `base` it is.
  double factor = 1;

  std::optional<Better> better() const;
};

/// The unit that a label states, as in "ms", "time_us", "Bandwidth (GB/s)" and "bytes_per_second".
std::optional<Unit> unit_in(std::string_view label);

/// "1.25 ms" for 0.00125 and "s".
std::string scaled(double value, const std::string& base);
std::string with_decimals(double value, int decimals);

}  // namespace gatehouse::bench
