#include "settings/banned_terms.hpp"
#include "checks/messages/message_parts.hpp"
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

/// Each pattern is paired with the expression that the user wrote, which is empty for a term.
using Bans = std::vector<std::pair<Pattern, std::string>>;

/// What is wrong with `text`, each with its line.
std::vector<std::pair<std::string, size_t>> banned_in(std::string_view text, const Bans& bans) {
  std::vector<std::pair<std::string, size_t>> problems;
  for (const auto& [pattern, expression] : bans) {
    for (const std::string& form : forms_to_search(text, expression)) {
      if (const auto found = pattern.find(form)) {
        problems.emplace_back(concat('"', replace_all(*found, "\n", " "), "\" is banned by the policy"),
                              line_number_in(form, *found));
        break;
      }
    }
  }
  return problems;
}

Result check_banned_terms(const RuleInput& input, const BannedTermsSettings& settings) {
  Bans bans;
  for (const std::string& term : settings.terms) {
    bans.emplace_back(whole_term(term), "");
  }
  for (const std::string& expression : settings.patterns) {
    bans.emplace_back("(?m)" + expression, expression);
  }

  Result result;
  for (const git::Commit* commit : input.commits) {
    const std::string message =
        input.is_by_github(*commit) ? without_githubs_words(commit->message) : commit->message;
    for (const auto& [problem, line] : banned_in(message, bans)) {
      if (!input.is_exempt(*commit)) {
        result.findings.push_back(
            input.message_finding(*commit, "banned-terms/found", problem, "reword the message", line));
      }
    }
  }
  const auto check_part = [&](const std::string& part, const std::optional<std::string>& text,
                              bool is_taken) {
    for (const auto& [problem, line] : banned_in(text.value_or(""), text && is_taken ? bans : Bans{})) {
      append(result.findings, input.squash_findings(part, problem, "reword the " + part));
    }
  };
  if (const auto& pull = input.change.pull_request;
      pull && !input.commits.empty() && !input.has_exempt_author()) {
    check_part("title", pull->title, pull->squash.takes_title);
    check_part("description", pull->description, pull->squash.takes_description);
  }
  return result;
}

}  // namespace

Rule banned_terms_rule() {
  return make_rule(Reads::messages, check_banned_terms);
}

}  // namespace gatehouse
