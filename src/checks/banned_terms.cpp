#include "base/pattern.hpp"
#include "checks/registry.hpp"

namespace gatehouse {
namespace {

/// The term in any letter case, across line breaks, and not as part of a longer word.
Pattern whole_term(std::string_view term) {
  term = trim(term);
  Strings words;
  for (const std::string_view word : spaced_words(term)) {
    words.push_back(Pattern::literal(word));
  }
  const auto boundary = [](char edge) { return is_alphanumeric(edge) ? R"(\b)" : ""; };
  return Pattern(concat("(?i)", boundary(term.front()), join(words, R"(\s+)"), boundary(term.back())));
}

}  // namespace

Result check_banned_terms(const RuleInput& input) {
  std::vector<Pattern> banned;
  std::ranges::transform(input.settings["terms"].texts(), std::back_inserter(banned), whole_term);
  for (const std::string& expression : input.settings["patterns"].texts()) {
    banned.emplace_back("(?m)" + expression);
  }
  Result result;
  for (const git::Commit* commit : input.commits) {
    const std::string message = replace_all(without_bom(commit->message), "\r\n", "\n");
    for (const Pattern& pattern : banned) {
      if (const auto found = pattern.find(message)) {
        const size_t line = line_number_in(message, *found);
        result.findings.push_back(
            input.message_finding(*commit, "banned-terms/found",
                                  concat('"', replace_all(*found, "\n", " "), "\" is banned by the policy"),
                                  "reword the message", line));
      }
    }
  }
  return result;
}

}  // namespace gatehouse
