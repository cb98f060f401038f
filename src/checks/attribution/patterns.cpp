#include "checks/attribution/patterns.hpp"

#include "policy/builtin.hpp"

namespace gatehouse::attribution {

Patterns::Patterns() : data_(builtin_data("attribution")) {}

std::vector<const Tool*> Patterns::tools_in(std::string_view text) const {
  const std::string lowered = lower(text);
  Views words = runs_of(lowered, is_alphanumeric);
  std::ranges::sort(words);
  const auto starts_a_word = [&words](const Node& cue) {
    const auto next = std::ranges::lower_bound(words, std::string_view(cue.text));
    return next != words.end() && next->starts_with(cue.text);
  };
  std::vector<const Tool*> tools;
  for (const Tool& tool : data_["tools"].children) {
    if (std::ranges::any_of(tool["cues"].children, starts_a_word)) {
      tools.push_back(&tool);
    }
  }
  return tools;
}

const Pattern& Patterns::pattern(const std::string& expression, const Tool* tool) {
  auto found = compiled_.find({tool, expression});
  if (found == compiled_.end()) {
    Pattern compiled("(?i)" + expand(expression, tool), Pattern::Encoding::bytes);
    found = compiled_.emplace(std::pair(tool, expression), std::move(compiled)).first;
  }
  return found->second;
}

std::string Patterns::expand(std::string_view expression, const Tool* tool) const {
  std::string result;
  for (size_t i = 0; i < expression.size(); ++i) {
    // A brace before a digit is a repetition count.
    if (expression[i] != '{' || !is_lower(expression.at(i + 1))) {
      result += expression[i];
      continue;
    }
    const std::string_view name = expression.substr(i + 1, expression.find('}', i) - i - 1);
    const Node& term = tool != nullptr && (*tool)[name] ? (*tool)[name] : data_["terms"][name];
    result += term ? concat("(?:", expand(join(term.texts(), "|"), tool), ')') : R"([^\s\S])";
    i += name.size() + 1;
  }
  return result;
}

}  // namespace gatehouse::attribution
