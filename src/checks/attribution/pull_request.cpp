#include "checks/attribution/pull_request.hpp"

#include "code/markdown.hpp"

namespace gatehouse::attribution {
namespace {

/// A bot that writes into a description marks both ends of its part with a comment that names it.
size_t end_of_marked_part(const Views& lines, const Credit& credit, Detector& detector) {
  if (!trim(lines[credit.begin]).starts_with("<!--")) {
    return 0;
  }
  for (size_t i = credit.begin + 1; i < lines.size(); ++i) {
    const bool is_comment = trim(lines[i]).starts_with("<!--") && trim(lines[i]).ends_with("-->");
    const std::vector<Credit> found =
        is_comment ? detector.examine(concat("-\n\n", replace_all(lines[i], "<!-- /", "<!-- ")))
                   : std::vector<Credit>{};
    if (!found.empty() && found.front().tool == credit.tool) {
      return i + 1;
    }
  }
  return 0;
}

std::string clean_description(std::string text, Detector& detector) {
  // One credit can hide another in the same paragraph.
  constexpr int max_rounds = 8;
  for (int round = 0; round < max_rounds; ++round) {
    const Views lines = message_lines(text);
    Views kept = lines_with_endings(text);
    size_t cut_to = 0;
    for (const Credit& credit : credit_in_proposal(text, detector)) {
      if (credit.begin >= cut_to) {
        cut_to = std::max(credit.removable ? credit.end : credit.begin,
                          end_of_marked_part(lines, credit, detector));
        std::fill_n(kept.begin() + static_cast<ptrdiff_t>(credit.begin), cut_to - credit.begin, "");
      }
    }
    if (!includes(kept, "")) {
      break;
    }
    text = std::string(trim_end(join(kept, "")));
  }
  return text;
}

std::string clean_title(const std::string& title, Detector& detector) {
  static const Pattern aside(R"((\s*(?:\([^()]*\)|\[[^\[\]]*\])|\s+(?:-|–|—|\|)\s.*$))");
  std::string cleaned = title;
  for (const Views& groups : aside.all_groups(title)) {
    const std::string_view part = trim(groups.front());
    const bool is_bracketed = part.starts_with('(') || part.starts_with('[');
    const std::vector<Credit> found = credit_in_proposal(
        is_bracketed ? part.substr(1, part.size() - 2) : part.substr(part.find(' ') + 1), detector);
    if (!found.empty() && found.front().removable) {
      cleaned = replace_all(cleaned, groups.front(), "");
    }
  }
  return cleaned == title || trim(cleaned).empty() ? title : std::string(trim(cleaned));
}

}  // namespace

std::vector<Credit> credit_in_proposal(std::string_view text, Detector& detector) {
  Views lines = message_lines(text);
  for (const markdown::Block& block : markdown::outline_of(text)) {
    if (block.kind == markdown::Block::Kind::code) {
      lines.at(block.line - 1) = "";
    }
  }
  std::vector<Credit> credits = detector.examine(join(lines, "\n"));
  std::erase_if(credits, [](const Credit& credit) { return credit.kind == Credit::Kind::closing_paragraph; });
  return credits;
}

PullRequestInfo without_credit(PullRequestInfo proposal, const AttributionSettings& settings) {
  Detector detector(settings);
  if (proposal.title) {
    proposal.title = clean_title(*proposal.title, detector);
  }
  if (proposal.description) {
    proposal.description = clean_description(*proposal.description, detector);
  }
  return proposal;
}

}  // namespace gatehouse::attribution
