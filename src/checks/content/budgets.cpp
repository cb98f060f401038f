#include "settings/budgets.hpp"
#include "engine/text/text_rule.hpp"

namespace gatehouse {
namespace {

struct Budget {
  std::optional<int64_t> lines;
  std::optional<int64_t> words;
};

/// Bullets and the bars of a table do not count as words.
size_t word_count(std::string_view text) {
  return static_cast<size_t>(std::ranges::count_if(
      split_words(text), [](std::string_view word) { return std::ranges::any_of(word, is_word_byte); }));
}

TextFindings find_over_budget(const TextFile& file, const Budget& budget) {
  TextFindings findings;
  const auto compare = [&findings](const std::string& unit, size_t count, std::optional<int64_t> limit) {
    if (limit && count > static_cast<size_t>(*limit)) {
      findings.push_back(
          {.kind = unit,
           .message = concat("the file has ", count, ' ', unit, ", over the budget of ", *limit),
           .hint = "shorten it, or move a part of it to another file",
           .fingerprint_key = unit,
           .amount = count});
    }
  };
  compare("lines", file.lines().size(), budget.lines);
  compare("words", budget.words ? word_count(file.text()) : 0, budget.words);
  return findings;
}

TextCheck budgets_check(const BudgetsSettings& settings) {
  std::vector<std::pair<Globs, Budget>> limits;
  for (const BudgetsSettings::Limit& limit : settings.limits) {
    limits.emplace_back(Globs(limit.paths), Budget{limit.lines, limit.words});
  }
  const auto budget_of = [limits, general = Budget{settings.lines, settings.words}](
                             const std::string& path, std::string_view interpreter) {
    Budget budget = general;
    for (const auto& [paths, limit] : limits) {
      if (paths.matches(path, interpreter)) {
        budget = {limit.lines ? limit.lines : budget.lines, limit.words ? limit.words : budget.words};
      }
    }
    return budget;
  };
  return {.find =
              [=](const TextFile& file) {
                return find_over_budget(file, budget_of(file.path(), file.interpreter()));
              },
          .applies_to =
              [=](const std::string& path, std::string_view interpreter) {
                const Budget budget = budget_of(path, interpreter);
                return budget.lines || budget.words;
              }};
}

}  // namespace

Rule budgets_rule() {
  return make_text_rule(budgets_check);
}

}  // namespace gatehouse
