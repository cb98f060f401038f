// The part of the rule that checks commits. The commit-msg hook links only this part, and not
// pull_request.cpp.

#include "checks/attribution/credit.hpp"

namespace gatehouse {
namespace attribution {
namespace {

/// Removes the lines that are nothing but credit, except for the subject.
std::string strip_message(const std::string& message, const AttributionSettings& settings, Result& result) {
  const auto cleaned = delete_credits(message, [&](const std::string& text) {
    Credits credits = find_credits(text, settings);
    std::erase_if(credits, [](const Credit& credit) { return !credit.is_removable || credit.begin == 0; });
    const Views lines = message_lines(text);
    for (const Credit& credit : credits) {
      result.findings.push_back(
          note("attribution/stripped", "removed: " + finding_for(credit, lines).detail));
    }
    return credits;
  });
  return cleaned ? result.rewritten_message.emplace(*cleaned + '\n') : message;
}

void check_identities(const git::Commit& commit, Result& result) {
  for (const auto& [role, identity] :
       {std::pair("author", *commit.author), {"committer", *commit.committer}}) {
    if (const AiTool* tool = tool_behind(identity)) {
      result.findings.push_back(
          {.code = "attribution/ai-author",
           .message = concat("the ", role, ", ", identity.text(), ", is ", tool->name),
           .hint = commit.oid ? "make yourself the author with `git commit --amend --reset-author`"
                              : "commit under a person's user.name and user.email",
           .commit = commit.oid});
    }
  }
}

}  // namespace

Finding finding_for(const Credit& credit, const Views& lines) {
  const auto finding = [&](std::string_view kind, std::string text, std::string hint = "remove it") {
    return Finding{.code = concat("attribution/", kind),
                   .message = std::move(text),
                   .hint = std::move(hint),
                   .line = credit.begin + 1,
                   .detail = join(std::span(lines).subspan(credit.begin, credit.end - credit.begin), "\n")};
  };
  switch (credit.kind) {
    case Credit::Kind::ai_trailer:
      return finding("ai-trailer", "a trailer credits " + credit.tool->name);
    case Credit::Kind::ai_phrase:
      return finding("ai-credit", "the text credits " + credit.tool->name);
    case Credit::Kind::ai_link:
      return finding("ai-link", "a link leads to a conversation with " + credit.tool->name);
    case Credit::Kind::trailer:
      return finding("trailer", "the policy does not allow this trailer");
    case Credit::Kind::closing_paragraph:
      break;
  }
  return finding("closing-paragraph", "git reads a last paragraph of `Word: value` lines as trailers",
                 "rephrase it as a sentence");
}

Credits without_exempt_credits(Credits credits, const Views& lines) {
  std::erase_if(credits, [&lines](const Credit& credit) {
    const auto count = [&](std::string_view tag) {
      return std::ranges::count_if(std::span(lines).first(credit.begin),
                                   [tag](std::string_view line) { return contains(line, tag); });
    };
    return credit.tool == nullptr || count("<details") > count("</details>");
  });
  return credits;
}

Result check_commits(const RuleInput& input, const AttributionSettings& settings,
                     CreditFinder find_in_squash) {
  const bool strips = settings.strip && input.context.may_rewrite_message;
  Result result;
  for (const git::Commit* commit : input.commits) {
    const std::string message = strips ? strip_message(commit->message, settings, result) : commit->message;
    const Views lines = message_lines(message);
    const bool is_squash = input.is_by_github(*commit);
    Credits credits = (is_squash ? find_in_squash : find_credits)(message, settings);
    if (!credits.empty() && input.is_exempt(*commit)) {
      credits = without_exempt_credits(credits, lines);
    }
    for (const Credit& credit : credits) {
      // GitHub itself adds a trailer for each address in the commits, other than that of the author's
      // profile.
      if (is_squash && credit.tool == nullptr && lines[credit.begin].starts_with("Co-authored-by: ")) {
        continue;
      }
      const Finding found = finding_for(credit, lines);
      result.findings.push_back(
          input.message_finding(*commit, found.code, found.message, found.hint, found.line));
      result.findings.back().detail = found.detail;
    }
    if (settings.refuse_ai_author) {
      check_identities(*commit, result);
    }
  }
  return result;
}

}  // namespace attribution

Rule attribution_in_commits_rule() {
  return make_rule<AttributionSettings>(
      Reads::messages, [](const RuleInput& input, const AttributionSettings& settings) {
        return attribution::check_commits(input, settings, attribution::find_credits);
      });
}

}  // namespace gatehouse
