#include "bench/numbers.hpp"

#include <charconv>

#include "base/pattern.hpp"

namespace gatehouse::bench {

std::optional<double> plain_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<WrittenNumber> WrittenNumber::in(std::string_view cell) {
  // Thousands are also divided by apostrophes and by spaces of several widths, and a leading apostrophe makes
  // text.
  static const std::string gap = R"((?:[ '\xA0]|\xC2\xA0|\xE2\x80[\x89\xAF\x99]))";
  static const Pattern number(concat(R"(^'?\+?(-?(?:\d{1,3}(?:)", gap,
                                     R"(\d{3})+[\d.,]*|[.,]?\d[\d.,]*)(?:[eE][-+]?\d+)?))", gap, "*(.*)"),
                              Pattern::Encoding::bytes);
  static const Pattern gaps(gap, Pattern::Encoding::bytes);
  const auto parts = number.groups(cell);
  if (!parts) {
    return std::nullopt;
  }
  return WrittenNumber{gaps.replace_all(std::string(parts->at(0)), ""), parts->at(1)};
}

std::optional<double> WrittenNumber::value(char decimal_mark) const {
  static const Pattern by_commas(R"(-?[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d*)?)");
  static const Pattern by_points(R"(-?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?)");
  const std::string_view divider = decimal_mark == '.' ? "," : ".";
  if (contains(digits, divider) && !(decimal_mark == '.' ? by_commas : by_points).matches_all_of(digits)) {
    return std::nullopt;
  }
  return plain_number(replace_all(replace_all(digits, divider, ""), ",", "."));
}

std::optional<char> WrittenNumber::only_mark() const {
  const bool takes_point = value('.').has_value();
  return takes_point == value(',').has_value() ? std::nullopt : std::optional(takes_point ? '.' : ',');
}

}  // namespace gatehouse::bench
