#include "checks/workflow/shapes.hpp"

#include "base/pattern.hpp"
#include "bench/table.hpp"

namespace gatehouse::workflow {
namespace {

/// A value of a shape, and its key if it has one.
using Parts = std::vector<std::pair<std::string, std::string>>;

Parts parts_of(std::string_view shape) {
  static const BytePattern times(R"((\d) ?(?:x|×) ?(\d))");
  static const BytePattern part(R"((?:([a-z_]\w*) ?[=:] ?)?([a-z0-9\x80-\xFF]+(?:\.\d+)?))");
  // Matches do not overlap, so "1x1x1" takes two passes.
  const std::string text =
      times.replace_all(times.replace_all(replace_all(lower(shape), "×", "x"), "\\1 \\2"), "\\1 \\2");
  return transformed<Parts>(part.all_groups(text),
                            [](const Views& found) { return Parts::value_type(found[0], found[1]); });
}

std::string shape_of_row(const Views& heading, const Views& cells) {
  Strings parts;
  for (size_t i = 0; i < std::min(heading.size(), cells.size()); ++i) {
    const bench::Column column = bench::Column::from_heading(heading[i]);
    if (!trim(cells[i]).empty() && column.role == bench::Role::shape &&
        !is_one_of(column.key, "description why")) {
      parts.push_back(concat(replace_all(trim(heading[i]), " ", "_"), '=', trim(cells[i])));
    }
  }
  return replace_all(join(parts, " "), "`", "");
}

}  // namespace

Strings declared_shapes(std::string_view markdown) {
  static const BytePattern comment(R"((?s)<!--.*?-->)");
  static const BytePattern title(R"(^(?:#+ .*|[\w* ]+:\**)$)");
  static const BytePattern of_shapes(R"((?i)\bshapes\b)");
  // A remark may follow the shape, after a dash or in parentheses.
  static const BytePattern item(
      R"(^(?:[-*+]|\d+[.)]) +(?:[^`]*`([^`]+)`|(.+?)(?: +(?:- |\xE2\x80[\x93\x94] |\([^\d]*\)).*)?$))");
  const std::string text = comment.replace_all(std::string(markdown), "");
  Strings shapes;
  Views heading;
  bool is_inside = false;
  for (const std::string_view line : transformed<Views>(split(text, '\n'), trim)) {
    const bool is_row = line.starts_with('|');
    heading = is_row ? heading : Views{};
    if (title.occurs_in(line) && (line.starts_with('#') || !is_inside || !shapes.empty())) {
      is_inside = of_shapes.occurs_in(line);
    } else if (const auto found = is_inside ? item.groups(line) : std::nullopt) {
      add_missing(shapes, {concat(found->at(0), found->at(1))});
    } else if (is_inside && is_row && heading.empty()) {
      heading = split(line, '|');
    } else if (is_inside && is_row && std::ranges::any_of(line, is_alphanumeric)) {
      add_missing(shapes, {shape_of_row(heading, split(line, '|'))});
    }
  }
  std::erase_if(shapes, [](const std::string& shape) { return parts_of(shape).empty(); });
  return shapes;
}

bool is_same_shape(std::string_view declared, std::string_view measured) {
  Parts rest = parts_of(measured);
  Strings unnamed;
  for (const auto& [key, value] : parts_of(declared)) {
    const auto named = key.empty() ? rest.end() : std::ranges::find(rest, key, &Parts::value_type::first);
    if (named == rest.end()) {
      unnamed.push_back(value);
    } else if (named->second == value) {
      rest.erase(named);
    } else {
      return false;
    }
  }
  // Numbers without a name are told apart only by their order.
  auto next = rest.begin();
  return std::ranges::all_of(unnamed, [&](const std::string& value) {
    const bool is_number = is_digit(value.front());
    const auto found =
        std::ranges::find(is_number ? next : rest.begin(), rest.end(), value, &Parts::value_type::second);
    next = is_number && found != rest.end() ? found + 1 : next;
    return found != rest.end();
  });
}

}  // namespace gatehouse::workflow
