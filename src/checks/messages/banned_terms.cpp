#include "base/pattern.hpp"
#include "engine/rule.hpp"

namespace gatehouse {
namespace {

/// The term in any letter case, across line breaks, and not as part of a longer word.
Pattern whole_term(std::string_view term) {
  term = trim(term);
  Strings words;
  for (const std::string_view word : split_words(term)) {
    words.push_back(Pattern::literal(word));
  }
  const auto boundary = [](char edge) { return is_alphanumeric(edge) ? R"(\b)" : ""; };
  return Pattern(concat("(?i)", boundary(term.front()), join(words, R"(\s+)"), boundary(term.back())));
}

}  // namespace

Result check_banned_terms(const RuleInput& input) {
  // Each with the expression that the user wrote, if any.
  std::vector<std::pair<Pattern, std::string>> banned;
  for (const std::string& term : input.yaml["terms"].texts()) {
    banned.emplace_back(whole_term(term), "");
  }
  for (const std::string& expression : input.yaml["patterns"].texts()) {
    banned.emplace_back("(?m)" + expression, expression);
  }

  Result result;
  for (const git::Commit* commit : input.commits) {
    for (const auto& [pattern, expression] : banned) {
      for (const std::string& message : forms_to_search(commit->message, expression)) {
        if (const auto found = pattern.find(message)) {
          result.findings.push_back(
              input.message_finding(*commit, "banned-terms/found",
                                    concat('"', replace_all(*found, "\n", " "), "\" is banned by the policy"),
                                    "reword the message", line_number_in(message, *found)));
          break;
        }
      }
    }
  }
  return result;
}

Rule banned_terms_rule() {
  return {"banned-terms", Reads::messages, check_banned_terms};
}

}  // namespace gatehouse
