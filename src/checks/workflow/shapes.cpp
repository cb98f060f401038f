#include "checks/workflow/shapes.hpp"

#include <map>
#include <set>

#include "base/pattern.hpp"
#include "bench/table.hpp"

namespace gatehouse::workflow {
namespace {

/// A value of a shape, and its key if it has one.
struct Part {
  std::string key;
  std::string value;

  bool is_number() const { return parse_double(value).has_value() && is_digit(value.front()); }
};
using Parts = std::vector<Part>;

Parts parts_of(std::string_view shape) {
  static const BytePattern times(R"((\d) ?x ?(\d))");
  static const BytePattern joined(R"((^|[^a-z0-9])([a-z])(\d+)($|[^a-z0-9]))");
  static const BytePattern part(R"((?:([a-z_]\w*) ?[=:] ?)?([a-z0-9\x80-\xFF]+(?:\.\d+)?))");
  std::string text = replace_all(lower(shape), "×", "x");
  // Matches do not overlap, so "1x1x1" and "m1_n1" take two passes.
  for (int pass = 0; pass < 2; ++pass) {
    text = joined.replace_all(times.replace_all(text, "\\1 \\2"), " \\2=\\3 ");
  }
  return transformed<Parts>(part.all_groups(text), [](const Views& found) {
    return Part{std::string(found[0]), std::string(found[1])};
  });
}

std::string shape_of_row(const Views& heading, const Views& cells) {
  Strings parts;
  for (size_t i = 0; i < std::min(heading.size(), cells.size()); ++i) {
    const Views words = runs_of(trim(cells[i]), is_word_byte);
    // A cell with several words, such as a model's name, only describes the shape.
    const bool is_text = words.size() > 1 && std::ranges::any_of(words, [](auto word) {
                           return word.size() > 1 && is_letter(word[1]) && is_letter(word[0]);
                         });
    if (!words.empty() && !is_text && bench::Column::from_heading(heading[i]).role == bench::Role::shape) {
      parts.push_back(concat(replace_all(trim(heading[i]), " ", "_"), '=', trim(cells[i])));
    }
  }
  return join(parts, " ");
}

/// Without a label before it and a remark after it. Empty for a sentence.
std::string shape_of_item(std::string_view item) {
  static const BytePattern label(R"(^[A-Za-z][\w ]*?(?:: +| - )(\w+ ?=.*|\(?\d+ ?[x,].*))");
  static const BytePattern remark(
      R"( +(?:- |\xE2\x80[\x93\x94] |\([^)]*[A-Za-z]{2}[^)]*\)).*|, [a-z]+ [a-z]+ .*)");
  const std::string shape = remark.replace_all(std::string(label.find(item).value_or(item)), "");
  return contains(shape, " ") && std::ranges::none_of(shape, is_digit) && !contains(shape, "=") ? "" : shape;
}

/// False for a list such as "N=512, 1024", and for "M=N=512", "4,096" and "atol 1e-3".
bool is_one_shape(const std::string& shape) {
  static const BytePattern unclear(R"(=\w+=|\d,\d{3}\b|\de-\d|\.\.|\bto\b|[<>{\xE2])");
  const Parts parts = parts_of(shape);
  std::set<std::string_view> keys;
  for (size_t i = 0; i < parts.size(); ++i) {
    const bool follows_value =
        i > 0 && !parts[i - 1].key.empty() && parts[i].key.empty() && parts[i].is_number() &&
        BytePattern(concat("=", parts[i - 1].value, ", *", parts[i].value)).occurs_in(shape);
    if (follows_value || (!parts[i].key.empty() && !keys.insert(parts[i].key).second)) {
      return false;
    }
  }
  return !unclear.occurs_in(shape) && std::ranges::count_if(parts, [](const Part& one) {
                                        return one.key.empty() && !one.is_number();
                                      }) < 3;
}

/// The lines below each heading that names shapes, up to the next heading of its level. A line such as
/// "Shapes:" or "**Tolerances**" counts as a heading of the lowest level.
Views lines_of_sections(std::string_view text) {
  static const BytePattern label(R"(^[A-Za-z][\w ]*:$)");
  static const BytePattern of_shapes(R"((?i)\bshapes\b)");
  static const BytePattern of_other_part(R"((?i)^(?:tolerances?|reference)\b)");
  constexpr size_t lowest = 7;
  Views lines;
  size_t section = 0;
  for (const std::string_view line : transformed<Views>(split(text, '\n'), trim)) {
    const size_t level = line.starts_with('#')   ? line.find_first_not_of('#')
                         : label.occurs_in(line) ? lowest
                                                 : 0;
    if (of_other_part.occurs_in(line) || (level > 0 && level <= section)) {
      section = 0;
    }
    if (section == 0 && level > 0 && of_shapes.occurs_in(line)) {
      section = level;
    } else if (section > 0 && level == 0) {
      lines.push_back(line);
    }
  }
  return lines;
}

/// Finds a measured shape for the declared one at `index`, and moves others aside for it if it has to.
bool assign(size_t index, const std::vector<std::vector<size_t>>& candidates,
            std::map<size_t, size_t>& owners, std::set<size_t>& tried) {
  for (const size_t measured : candidates[index]) {
    if (tried.insert(measured).second &&
        (!owners.contains(measured) || assign(owners[measured], candidates, owners, tried))) {
      owners[measured] = index;
      return true;
    }
  }
  return false;
}

}  // namespace

DeclaredShapes declared_shapes(std::string_view markdown) {
  static const BytePattern markup(R"((?s)<!--.*?-->|`|\*\*)");
  static const BytePattern item(R"(^(?:[-*+]|\d+[.)]) +(.+))");
  static const BytePattern bare(R"(^((?:\w+ ?= ?\w+[ ,]*)+|\d+(?: ?x ?\d+)+)$)");
  const std::string text = markup.replace_all(std::string(markdown), "");
  DeclaredShapes declared;
  Views heading;
  for (const std::string_view line : lines_of_sections(text)) {
    std::string shape;
    if (!line.starts_with('|')) {
      heading.clear();
      shape = shape_of_item(item.find(line).value_or(bare.find(line).value_or("")));
    } else if (heading.empty()) {
      heading = split(line, '|');
    } else {
      shape = shape_of_row(heading, split(line, '|'));
    }
    if (parts_of(shape).empty()) {
      continue;
    }
    if (declared.unclear.empty() && (!is_one_shape(shape) || includes(declared.shapes, shape))) {
      declared.unclear = line;
    }
    add_missing(declared.shapes, {shape});
  }
  return declared;
}

bool is_same_shape(std::string_view declared, std::string_view measured) {
  Parts rest = parts_of(measured);
  const Parts wanted = parts_of(declared);
  const bool has_number = std::ranges::any_of(wanted, &Part::is_number);
  Strings unnamed;
  for (const Part& part : wanted) {
    const auto named = part.key.empty() ? rest.end() : std::ranges::find(rest, part.key, &Part::key);
    if (named != rest.end() && named->value != part.value) {
      return false;
    }
    if (named != rest.end()) {
      rest.erase(named);
    } else if (part.is_number() || !has_number) {
      // A word such as "fp16" may hold for the whole benchmark, and so be in none of its names.
      unnamed.push_back(part.value);
    }
  }
  // Values without a name are told apart only by their order.
  auto next = rest.begin();
  return std::ranges::all_of(unnamed, [&](const std::string& value) {
    next = std::ranges::find(next, rest.end(), value, &Part::value);
    const bool is_found = next != rest.end();
    next += is_found ? 1 : 0;
    return is_found;
  });
}

Strings unmeasured_shapes(const Strings& declared, const Strings& measured) {
  std::vector<std::vector<size_t>> candidates(declared.size());
  std::map<size_t, size_t> owners;
  Strings left;
  for (size_t i = 0; i < declared.size(); ++i) {
    for (size_t j = 0; j < measured.size(); ++j) {
      if (is_same_shape(declared[i], measured[j])) {
        candidates[i].push_back(j);
      }
    }
    if (std::set<size_t> tried; !assign(i, candidates, owners, tried)) {
      left.push_back(declared[i]);
    }
  }
  return left;
}

}  // namespace gatehouse::workflow
