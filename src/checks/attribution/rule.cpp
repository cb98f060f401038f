#include "engine/rule.hpp"
#include "checks/attribution/pull_request.hpp"

namespace gatehouse {
namespace attribution {
namespace {

std::string quote(const Views& lines, const Credit& credit) {
  return join(std::span(lines).subspan(credit.begin, credit.end - credit.begin), "\n");
}

Finding describe(const Views& lines, const Credit& credit) {
  const auto finding = [&](std::string_view code, std::string text, std::string hint) {
    return Finding{.code = concat("attribution/", code),
                   .message = std::move(text),
                   .hint = std::move(hint),
                   .line = credit.begin + 1,
                   .detail = quote(lines, credit)};
  };
  switch (credit.kind) {
    case Credit::Kind::ai_trailer:
      return finding("ai-trailer", concat("a trailer credits ", credit.tool->key), "remove it");
    case Credit::Kind::ai_phrase:
      return finding("ai-credit", concat("the text credits ", credit.tool->key), "remove it");
    case Credit::Kind::ai_link:
      return finding("ai-link", concat("a link leads to a conversation with ", credit.tool->key),
                     "remove it");
    case Credit::Kind::trailer:
      return finding("trailer", "the policy allows no such trailer", "remove it");
    case Credit::Kind::closing_paragraph:
      break;
  }
  return finding("closing-paragraph", "git reads a last paragraph of `Word: value` lines as trailers",
                 "rephrase it as a sentence");
}

/// Takes out the lines that are nothing but credit, but never the subject.
std::string strip(std::string message, Detector& detector, Result& result) {
  // One credit can hide another in the same paragraph.
  constexpr int max_rounds = 8;
  for (int round = 0; round < max_rounds; ++round) {
    const Views lines = message_lines(message);
    Views kept = lines_with_endings(message);
    for (const Credit& credit : detector.examine(message)) {
      if (credit.removable && credit.begin > 0) {
        result.findings.push_back(note("attribution/stripped", concat("removed: ", quote(lines, credit))));
        std::fill_n(kept.begin() + static_cast<ptrdiff_t>(credit.begin), credit.end - credit.begin, "");
      }
    }
    if (!includes(kept, "")) {
      break;
    }
    message = concat(trim_end(join(kept, "")), '\n');
    result.rewritten_message = message;
  }
  return message;
}

void check_part(const std::string& part, const std::string& text, Detector& detector, Result& result) {
  const Views lines = message_lines(text);
  for (const Credit& credit : credit_in_proposal(text, detector)) {
    Finding& finding = result.findings.emplace_back(describe(lines, credit));
    finding.part = part;
    finding.line = part == "title" ? 0 : finding.line;
  }
}

void check_people(const git::Commit& commit, Detector& detector, Result& result) {
  for (const auto& [role, person] : {std::pair("author", *commit.author), {"committer", *commit.committer}}) {
    if (const Tool* tool = detector.identify_person(person)) {
      result.findings.push_back({.code = "attribution/ai-author",
                                 .message = concat("the ", role, ", ", person.text(), ", is ", tool->key),
                                 .hint = commit.oid
                                             ? "take the commit over with `git commit --amend --reset-author`"
                                             : "commit under a person's user.name and user.email",
                                 .commit = commit.oid});
    }
  }
}

}  // namespace
}  // namespace attribution

Result check_attribution(const RuleInput& input) {
  attribution::Detector detector(input.rule.parse<AttributionSettings>());
  Result result;
  for (const git::Commit* commit : input.commits) {
    const bool strips = input.yaml["strip"].flag() && input.context.may_rewrite_message;
    const std::string message =
        strips ? attribution::strip(commit->message, detector, result) : commit->message;
    const Views lines = message_lines(message);
    for (const attribution::Credit& credit : detector.examine(message)) {
      const Finding found = attribution::describe(lines, credit);
      result.findings
          .emplace_back(input.message_finding(*commit, found.code, found.message, found.hint, found.line))
          .detail = found.detail;
    }
    if (input.yaml["refuse-ai-author"].flag()) {
      attribution::check_people(*commit, detector, result);
    }
  }
  if (const auto& proposal = input.change.pull_request;
      proposal && input.yaml["pull-request"].text != "off" &&
      (!input.commits.empty() || input.change.commits.empty())) {
    attribution::check_part("title", proposal->title.value_or(""), detector, result);
    attribution::check_part("description", proposal->description.value_or(""), detector, result);
  }
  return result;
}

Rule attribution_rule() {
  return {"attribution", Reads::messages, check_attribution};
}

}  // namespace gatehouse
