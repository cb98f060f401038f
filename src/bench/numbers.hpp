#pragma once

// Numbers as spreadsheets write them.

#include <optional>
#include <string>

namespace gatehouse::bench {

/// As C writes them, "nan" and "inf" included. Nothing unless that is all of `text`.
std::optional<double> plain_number(std::string_view text);

struct WrittenNumber {
  /// With its sign, marks and exponent.
  std::string digits;
  /// What follows them, such as "ms".
  std::string_view suffix;

  /// Nothing unless `cell` starts with a number.
  static std::optional<WrittenNumber> in(std::string_view cell);

  /// Nothing if the digits make no number where `decimal_mark` is the point or the comma.
  std::optional<double> value(char decimal_mark) const;
  /// The one decimal mark with which it is a number; nothing if both will do, as in "12" and "1,234".
  std::optional<char> only_mark() const;
  bool depends_on_mark() const { return value('.') && value(',') && value('.') != value(','); }
};

}  // namespace gatehouse::bench
