#include "checks/messages/subject_format.hpp"

namespace gatehouse {
namespace {

/// A pull request's title without the tags before it, such as "[2/3] ".
std::string_view without_tags(std::string_view title) {
  static const BytePattern tags(R"(^(?:\s*\[[^\]]*\])*\s*)");
  return title.substr(tags.find(title).value_or("").size());
}

}  // namespace

Pattern SubjectFormat::conventional_pattern(Strings types) {
  std::ranges::transform(types, types.begin(), Pattern::literal);
  return Pattern(concat("(?i)^(?:", join(types, "|"), R"()(?:\([^()]+\))?!?: \S)"));
}

std::vector<Finding> SubjectFormat::check(std::string_view line) const {
  const std::string_view noun = is_title_ ? "the title" : "the subject";
  std::vector<Finding> findings;
  if (const size_t length = character_count(line); max_length_ != 0 && length > max_length_) {
    findings.push_back({concat(rule_, "/too-long"),
                        concat(noun, " has ", length, " characters, and the limit is ", max_length_),
                        is_title_ ? "shorten it" : "shorten it, and put a blank line after it"});
  }
  if (conventional_ && !conventional_->occurs_in(is_title_ ? without_tags(line) : line)) {
    findings.push_back({concat(rule_, "/not-conventional"),
                        concat(noun, " is not in the Conventional Commits form: ", line),
                        "write `type(scope): summary`, where type is one of " + join(types_, ", ")});
  }
  if (required_ && !required_->occurs_in(line)) {
    findings.push_back(
        {concat(rule_, "/pattern"), concat(noun, " does not match ", expression_), "reword it"});
  }
  return findings;
}

ConventionalPrefix parse_conventional_prefix(std::string_view title) {
  static const BytePattern conventional(R"(^(\w+)(?:\([^()]*\))?(!?):)");
  const auto parts = conventional.groups(without_tags(title));
  return parts ? ConventionalPrefix{lower(parts->front()), !parts->back().empty()} : ConventionalPrefix{};
}

std::string type_of_change(std::string_view title, const Strings& own_types) {
  static const std::pair<std::string_view, BytePattern> verbs[] = {
      {"test", BytePattern(R"(^(?:add|fix)\w* (?:\S+ ){0,2}tests?\b)")},
      {"style",
       BytePattern(
           R"(^fix\w* (?:\S+ ){0,2}(?:typos?|spelling|comments?|docs?|docstrings?|formatting|lint|style)\b)")},
      {"fix", BytePattern(R"(^(?:(?:bug|hot)[ -]?)?fix(?:e[sd]|ing)?\b(?:[^-]|$))")},
      {"feat", BytePattern(R"(^(?:add(?:s|ed)?|implement(?:s|ed)?|introduce[sd]?|support)\b)")},
      {"refactor", BytePattern(R"(^refactor)")},
      {"perf", BytePattern(R"(^(?:optimi[sz]e|speed up))")}};
  static const BytePattern component(R"(^[\w./-]+: +)");
  std::string type = parse_conventional_prefix(title).type;
  if (is_one_of(type, "build chore ci docs feat fix perf refactor revert style test") ||
      is_one_of(type, lower(join(own_types, " ")))) {
    return type;
  }
  const std::string text = lower(without_tags(title));
  for (const auto& [meaning, verb] : verbs) {
    if (verb.occurs_in(text) || verb.occurs_in(component.replace_all(text, ""))) {
      return std::string(meaning);
    }
  }
  static const BytePattern tag(R"((?i)^(?:\s*\[[^\]]*\])*?\s*\[(?:bug ?)?fix\])");
  return tag.occurs_in(title) ? "fix" : type;
}

}  // namespace gatehouse
