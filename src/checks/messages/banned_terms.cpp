#include "settings/banned_terms.hpp"
#include "engine/rule.hpp"

namespace gatehouse {
namespace {

/// Matches the term in any letter case, across line breaks, and not as part of a longer word.
Pattern whole_term(std::string_view term) {
  term = trim(term);
  Strings words;
  for (const std::string_view word : split_words(term)) {
    words.push_back(Pattern::literal(word));
  }
  const auto boundary = [](char edge) { return is_alphanumeric(edge) ? R"(\b)" : ""; };
  return Pattern(concat("(?i)", boundary(term.front()), join(words, R"(\s+)"), boundary(term.back())));
}

Result check_banned_terms(const RuleInput& input, const BannedTermsSettings& settings) {
  // Each pattern is paired with the expression that the user wrote, which is empty for a term.
  std::vector<std::pair<Pattern, std::string>> banned;
  for (const std::string& term : settings.terms) {
    banned.emplace_back(whole_term(term), "");
  }
  for (const std::string& expression : settings.patterns) {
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

}  // namespace

Rule banned_terms_rule() {
  return make_rule(Reads::messages, check_banned_terms);
}

}  // namespace gatehouse
