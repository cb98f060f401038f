#include "bench/quantity.hpp"

#include <charconv>
#include <cmath>

#include "base/pattern.hpp"

namespace gatehouse::bench {
namespace {

double factor_of(std::string_view prefix) {
  const size_t power = prefix.empty() ? 0 : std::string_view("kmgtp").find(prefix.front()) + 1;
  return std::pow(prefix.ends_with('i') ? 1024 : 1000, power);
}

std::optional<Unit> rate_in(const std::string& label) {
  static const Pattern bytes(R"((?:^|[^a-z])([kmgtp]i?)?(?:(?:b|bytes?)[/_]s(?:ec|econd)?|bps)(?:$|[^a-z]))");
  static const Pattern flops(R"((?:^|[^a-z])([kmgtp])?(?:flops|tops)(?:$|[^a-z]))");
  static const Pattern items(
      R"((?:^|[^a-z])(?:([kmgtp]) ?(flop|op|elem|item|tok)[a-z]*|([a-z]+?)s?)/s(?:ec|econd)?(?:$|[^a-z]))");
  if (const auto found = bytes.groups(label)) {
    return Unit{"B/s", factor_of(found->at(0))};
  }
  if (const auto found = items.groups(label)) {
    // These are all one unit, because one file's "elem" is another's "item".
    return Unit{found->at(1) == "flop" || found->at(2) == "flop" ? "FLOP/s" : "/s", factor_of(found->at(0))};
  }
  if (const auto found = flops.groups(label)) {
    return Unit{"FLOP/s", factor_of(found->at(0))};
  }
  return std::nullopt;
}

}  // namespace

std::optional<CellNumber> CellNumber::parse(std::string_view cell) {
  // Apostrophes and spaces of several widths also separate thousands. A leading apostrophe marks a text cell.
  static const std::string gap = R"((?:[ '\xA0]|\xC2\xA0|\xE2\x80[\x89\xAF\x99]))";
  static const BytePattern number(concat(
      R"(^'?\+?(-?(?:\d{1,3}(?:)", gap, R"(\d{3})+[\d.,]*|[.,]?\d[\d.,]*)(?:[eE][-+]?\d+)?))", gap, "*(.*)"));
  static const BytePattern gaps(gap);
  const auto parts = number.groups(cell);
  if (!parts) {
    return std::nullopt;
  }
  return CellNumber{gaps.replace_all(std::string(parts->at(0)), ""), parts->at(1)};
}

std::optional<double> CellNumber::value(char decimal_mark) const {
  static const Pattern by_commas(R"(-?[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d*)?)");
  static const Pattern by_points(R"(-?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?)");
  const std::string_view thousands = decimal_mark == '.' ? "," : ".";
  if (contains(digits, thousands) && !(decimal_mark == '.' ? by_commas : by_points).matches_all_of(digits)) {
    return std::nullopt;
  }
  return parse_double(replace_all(replace_all(digits, thousands, ""), ",", "."));
}

std::optional<char> CellNumber::required_mark() const {
  const bool takes_point = value('.').has_value();
  return takes_point == value(',').has_value() ? std::nullopt : std::optional(takes_point ? '.' : ',');
}

std::optional<Better> Unit::better() const {
  return base.empty() ? std::nullopt : std::optional(base.ends_with("/s") ? Better::higher : Better::lower);
}

std::optional<Unit> unit_in(std::string_view label) {
  static const std::map<std::string_view, Unit> words{
      {"ns", {"s", 1e-9}},   {"nsec", {"s", 1e-9}}, {"nanosecond", {"s", 1e-9}},
      {"us", {"s", 1e-6}},   {"usec", {"s", 1e-6}}, {"microsecond", {"s", 1e-6}},
      {"ms", {"s", 1e-3}},   {"msec", {"s", 1e-3}}, {"millisecond", {"s", 1e-3}},
      {"s", {"s"}},          {"sec", {"s"}},        {"second", {"s"}},
      {"cycle", {"cycles"}}, {"fps", {"/s"}},       {"qps", {"/s"}}};
  // The micro sign, the Greek letter, and the micro sign as Windows-1252 has it.
  static const BytePattern micro(R"(\xC2\xB5|\xCE\xBC|\xB5)");
  static const BytePattern per(R"([ _-]per[ _-]| */ *)");
  static const BytePattern camel_case("([a-z]{3})([A-Z][a-z])");
  const std::string text = per.replace_all(
      lower(camel_case.replace_all(micro.replace_all(std::string(label), "u"), "\\1 \\2")), "/");
  if (auto rate = rate_in(text)) {
    return rate;
  }
  std::optional<Unit> last;
  // In "ms/token" the time comes first, and "tokens/ms" is no time.
  for (std::string_view word : runs_of(std::string_view(text).substr(0, text.find('/')), is_letter)) {
    word.remove_suffix(word.size() > 3 && word.ends_with('s') ? 1 : 0);
    if (const auto found = words.find(word); found != words.end()) {
      last = found->second;
    }
  }
  return last;
}

std::string with_decimals(double value, int decimals) {
  std::array<char, 400> digits{};
  return {digits.data(),
          std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed, decimals).ptr};
}

std::string format_quantity(double value, const std::string& base) {
  constexpr std::array prefixes{"p", "n", "µ", "m", "", "k", "M", "G", "T", "P"};
  constexpr int plain = 4;
  const int magnitude = static_cast<int>(std::floor(std::log10(value) / 3));
  const int step = base.empty()  ? 0
                   : base == "s" ? std::clamp(magnitude, -plain, 0)
                                 : std::clamp(magnitude, 0, 5);
  value /= std::pow(1000, step);
  const int decimals = std::clamp(3 - static_cast<int>(std::floor(std::log10(value))), 0, 12);
  const int position = plain + step;
  return concat(with_decimals(value, decimals), base.empty() ? "" : " ",
                prefixes.at(static_cast<size_t>(position)), base);
}

}  // namespace gatehouse::bench
