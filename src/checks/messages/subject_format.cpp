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
  if (conventional_ && !conventional_->occurs_in(allows_tags_ ? without_tags(line) : line)) {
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
  // The first that matches decides. Each is tried on the title without its tags and its component.
  static const std::pair<std::string_view, BytePattern> forms[] = {
      {"", BytePattern(R"(^(?:revert|reapply|merge|fixup!|fixed[ -](?:point|size|length|width))(?:\s|$))")},
      {"test", BytePattern(R"(^(?:add|fix)\w* (?:an? |the )?(?:\S+ )?tests?\b)")},
      {"style", BytePattern(R"(^fix\w* (?:an? |the |some )?typos?\W*(?:\(#\d+\))?$)")},
      {"style",
       BytePattern(
           R"(^(?:add|fix).*\b(?:spelling|comments?|docs?|docstrings?|readme|formatting|lint)\W*(?:\(#\d+\))?$)")},
      {"feat", BytePattern(R"(^(?:add(?:s|ed)?|implement(?:s|ed)?|introduce[sd]?|support)\b)")},
      {"refactor", BytePattern(R"(^refactor)")},
      {"perf", BytePattern(R"(^(?:optimi[sz]e|speed up))")},
      {"fix", BytePattern(R"(^fix(?:ed|ing)\b|\b(?:bug|hot)?fix(?:es)?\b)")}};
  static const BytePattern tag(R"((?i)^(?:\s*\[[^\]]*\])*?\s*\[(?:bug ?)?fix\])");
  static const BytePattern component(R"(^[\w./-]+: +)");
  std::string type = parse_conventional_prefix(title).type;
  if (is_one_of(type, "build chore ci docs feat fix perf refactor revert style test") ||
      is_one_of(type, lower(join(own_types, " ")))) {
    return type;
  }
  if (tag.occurs_in(title) || is_one_of(type, "bugfix hotfix")) {
    return "fix";
  }
  const std::string text = component.replace_all(lower(without_tags(title)), "");
  const auto* form =
      std::ranges::find_if(forms, [&text](const auto& one) { return one.second.occurs_in(text); });
  return form != std::end(forms) ? std::string(form->first) : type;
}

}  // namespace gatehouse
