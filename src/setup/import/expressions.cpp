#include "setup/import/expressions.hpp"

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "setup/import/hook.hpp"

namespace gatehouse::setup {
namespace {

constexpr size_t longest_whole_expression = 80;

Views expression_tokens(std::string_view expression) {
  static const Pattern token(R"((?s)\\.|\[\^?\]?(?:\\.|[^\]])*\]|\{,\d*\}|.)");
  return token.matches(expression);
}

/// The tokens, with each outermost group as one.
Strings outer_parts(std::string_view expression) {
  Strings parts;
  int depth = 0;
  for (const std::string_view token : expression_tokens(expression)) {
    if (depth <= 0) {
      parts.emplace_back();
    }
    parts.back() += token;
    depth += token == "(" ? 1 : token == ")" ? -1 : 0;
  }
  return parts;
}

Strings outer_alternatives(std::string_view expression) {
  Strings alternatives{""};
  for (const std::string& part : outer_parts(expression)) {
    if (part == "|") {
      alternatives.emplace_back();
    } else {
      alternatives.back() += part;
    }
  }
  return alternatives;
}

/// "a(b|c)d" gives "abd" and "acd". Only the longest group is opened.
Strings distributed(const std::string& expression) {
  const Strings parts = outer_parts(expression);
  const auto group = std::ranges::max_element(parts, {}, &std::string::size);
  if (group == parts.end()) {
    return {expression};
  }
  const auto inner = Pattern(R"((?s)^\((?:\?:)?([^?].*)\)$)").find(*group);
  const std::string before = join(std::span(parts.begin(), group), "");
  const std::string after = join(std::span(group + 1, parts.end()), "");
  if (!inner || after.find_first_of("?*+{") == 0) {
    return {expression};
  }
  return transformed<Strings>(outer_alternatives(*inner),
                              [&](const std::string& one) { return concat(before, one, after); });
}

}  // namespace

// RE2 lacks Python's verbose mode, (?x), in which white space and comments are ignored. It also takes {,n}
// literally, and spells \Z as \z.
std::string respelled(std::string_view python) {
  std::string text(python);
  if (const auto parts = Pattern(R"((?s)^\s*(\^?)\(\?([a-z]*)x([a-z]*)\)(.*))").groups(python)) {
    const std::string flags = concat(parts->at(1), parts->at(2));
    text =
        concat(flags.empty() ? "" : concat("(?", flags, ')'), parts->at(0),
               Pattern(R"((\\.|\[(?:\\.|[^\]])*\])|\s|#.*)").replace_all(std::string(parts->at(3)), R"(\1)"));
  }
  std::string converted;
  for (const std::string_view token : expression_tokens(text)) {
    converted += token == "\\Z"            ? "\\z"
                 : token.starts_with("{,") ? concat("{0", token.substr(1))
                                           : std::string(token);
  }
  return converted;
}

std::string checked_expression(std::string expression) try {
  const Pattern compiled(expression);
  return expression;
} catch (const UsageError&) {
  throw NotImportable("RE2 cannot read one of its patterns");
}

std::string limited_to_one_line(std::string_view expression) {
  std::string text;
  for (const std::string_view token : expression_tokens(expression)) {
    text += token == "\\s" ? "[^\\S\\r\\n]"
            : token.starts_with("[^") && !token.starts_with("[^]") && !token.starts_with("[^-")
                ? concat("[^\\n", token.substr(2))
                : std::string(token);
  }
  return text;
}

Strings readable_alternatives(const std::string& expression) {
  // A flag applies to all the alternatives after it.
  if (expression.size() <= longest_whole_expression || Pattern(R"(\(\?[a-zA-Z]+\))").occurs_in(expression)) {
    return {expression};
  }
  Strings pieces = outer_alternatives(expression);
  if (pieces.size() == 1) {
    pieces = distributed(expression);
  }
  Strings all;
  for (const std::string& piece : pieces) {
    // Lists often end with a bar, and no path is empty.
    if (piece != "^$") {
      add_missing(all, piece == expression ? Strings{piece} : readable_alternatives(piece));
    }
  }
  return all;
}

std::optional<LookAhead> split_look_ahead(const std::string& expression) {
  const Strings parts = outer_parts(expression);
  const auto group = std::ranges::find_if(parts, [](const auto& part) { return part.starts_with("(?!"); });
  if (group == parts.end() || includes(parts, "|")) {
    return std::nullopt;
  }
  // Only a prefix of fixed length tells where the look-ahead applies.
  const std::string prefix = join(std::span(parts.begin(), group), "");
  if (!Pattern(R"(\^(?:[\w/.-]|\\\W)*)").matches_all_of(prefix)) {
    return std::nullopt;
  }
  return LookAhead{prefix + join(std::span(group + 1, parts.end()), ""),
                   concat(prefix, '(', group->substr(3))};
}

}  // namespace gatehouse::setup
