#pragma once

#include "checks/attribution/patterns.hpp"
#include "checks/messages/message_parts.hpp"
#include "engine/rule.hpp"
#include "settings/attribution.hpp"

namespace gatehouse::attribution {

/// Lines of a message that the rule refuses.
struct Credit {
  enum class Kind { ai_trailer, ai_phrase, ai_link, trailer, closing_paragraph };

  Kind kind;
  /// Counted from 0; `end` is one past the last.
  size_t begin = 0;
  size_t end = 0;
  const AiTool* tool = nullptr;
  /// The lines contain nothing else, so they can be deleted.
  bool is_removable = false;
};
using Credits = std::vector<Credit>;

/// At most one credit for each line, in the order of the message.
Credits find_credits(std::string_view text, const AttributionSettings& settings);

/// The part of find_credits() that looks for footers, sentences, links and markers.
Credits credits_in_prose(const Views& lines, const AiTools& tools);

/// The tool that an author or committer is; null for a person.
const AiTool* tool_behind(const git::Identity& identity);

/// `lines` are the message_lines() of the text that has the credit.
Finding finding_for(const Credit& credit, const Views& lines);

/// Deletes the lines that `choose` returns, and repeats, because one credit can hide another in the same
/// paragraph. Returns the text without white space at its end, or nothing if no line was chosen.
std::optional<std::string> delete_credits(const std::string& text,
                                          const std::function<Credits(const std::string&)>& choose);

/// The credits that remain for an author in `exempt-authors`. A bot may write trailers, and quote the release
/// notes of others in a <details> element, but an AI tool that works under its name is still refused.
Credits without_exempt_credits(Credits credits, const Views& lines);

using CreditFinder = Credits (*)(std::string_view text, const AttributionSettings& settings);

/// The part of the rule that checks commits. `find_in_squash` is for those that GitHub made.
Result check_commits(const RuleInput& input, const AttributionSettings& settings,
                     CreditFinder find_in_squash);

}  // namespace gatehouse::attribution
