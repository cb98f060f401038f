#include "checks/attribution/patterns.hpp"

#include <mutex>

#include "policy/builtin.hpp"

namespace gatehouse::attribution {
namespace {

Terms terms_in(const Node& map) {
  Terms terms;
  for (const Node& term : map.children) {
    if (term.key != "cues") {
      std::string& expression = terms[term.key] = term.text;
      for (const Node& alternative : term.children) {
        expression.append(expression.empty() ? "" : "|").append(alternative.text);
      }
    }
  }
  return terms;
}

std::string expand_terms(std::string_view expression, const AiTool* tool) {
  std::string result;
  for (size_t i = 0; i < expression.size(); ++i) {
    // A brace before a digit is a repetition count.
    if (expression[i] != '{' || !is_lower(expression.at(i + 1))) {
      result += expression[i];
      continue;
    }
    const std::string_view name = expression.substr(i + 1, expression.find('}', i) - i - 1);
    const Terms& terms = tool != nullptr && tool->terms().contains(name) ? tool->terms() : catalog().terms;
    const auto term = terms.find(name);
    result += term != terms.end() ? concat("(?:", expand_terms(term->second, tool), ')') : R"([^\s\S])";
    i += name.size() + 1;
  }
  return result;
}

}  // namespace

const Catalog& catalog() {
  static const Catalog loaded = [] {
    const Node data = builtin_data("attribution");
    Catalog parsed{terms_in(data["terms"]), data["phrases"].texts(), {}};
    for (const Node& tool : data["tools"].children) {
      parsed.tool_terms[tool.key] = terms_in(tool);
    }
    return parsed;
  }();
  return loaded;
}

const std::vector<AiTool>& ai_tools() {
  static const auto tools = [] {
    const Node data = builtin_data("attribution", [](const Views& keys) {
      return (keys.size() < 2 || keys[1] == "tools") && (keys.size() < 4 || keys[3] == "cues");
    });
    return transformed<std::vector<AiTool>>(data["tools"].children, [](const Node& tool) {
      return AiTool{tool.key, tool["cues"].texts()};
    });
  }();
  return tools;
}

const Terms& AiTool::terms() const {
  return catalog().tool_terms.at(name);
}

AiTools tools_in(std::string_view text) {
  const std::string lowered = lower(text);
  Views words = runs_of(lowered, is_alphanumeric);
  std::ranges::sort(words);
  const auto starts_a_word = [&words, text](std::string_view cue) {
    if (!is_alphanumeric(cue.front())) {
      return contains(text, cue);
    }
    const auto next = std::ranges::lower_bound(words, cue);
    return next != words.end() && next->starts_with(cue);
  };
  AiTools tools;
  for (const AiTool& tool : ai_tools()) {
    if (std::ranges::any_of(tool.cues, starts_a_word)) {
      tools.push_back(&tool);
    }
  }
  return tools;
}

const Pattern& pattern(const std::string& expression, const AiTool* tool) {
  static std::mutex mutex;
  static std::map<std::pair<const AiTool*, std::string>, std::optional<Pattern>> cache;
  const std::lock_guard lock(mutex);
  auto& compiled = cache[{tool, expression}];
  return compiled ? *compiled
                  : compiled.emplace("(?i)" + expand_terms(expression, tool), Pattern::Encoding::bytes);
}

}  // namespace gatehouse::attribution
