#include "checks/attribution/pull_request.hpp"

#include "checks/attribution/credit.hpp"
#include "code/markdown.hpp"

namespace gatehouse {
namespace attribution {
namespace {

/// In a title or description, a code block only quotes, and the last paragraph is not a list of trailers.
Credits credits_in_markdown(std::string_view text, const AttributionSettings& settings) {
  Views lines = message_lines(text);
  const std::vector<markdown::Line> parsed = markdown::parse_lines(text);
  for (size_t i = 0; i < lines.size(); ++i) {
    lines[i] = parsed.at(i).kind == markdown::Line::Kind::code ? "" : lines[i];
  }
  Credits credits = find_credits(join(lines, "\n"), settings);
  std::erase_if(credits, [](const Credit& credit) { return credit.kind == Credit::Kind::closing_paragraph; });
  return credits;
}

/// A bot that writes into a description marks both ends of its part with a comment that names it. Returns the
/// line after that part, or 0 if `credit` does not start one.
size_t end_of_marked_part(const Views& lines, const Credit& credit, const AttributionSettings& settings) {
  const auto starts_comment = [&lines](size_t index) { return trim(lines[index]).starts_with("<!--"); };
  for (size_t i = credit.begin + 1; starts_comment(credit.begin) && i < lines.size(); ++i) {
    if (starts_comment(i) && lines[i].ends_with("-->")) {
      const Credits found = find_credits("-\n\n" + replace_all(lines[i], "<!-- /", "<!-- "), settings);
      if (!found.empty() && found.front().tool == credit.tool) {
        return i + 1;
      }
    }
  }
  return 0;
}

std::string clean_description(const std::string& description, const AttributionSettings& settings) {
  const auto choose = [&settings](const std::string& text) {
    const Views lines = message_lines(text);
    Credits chosen;
    for (Credit& credit : credits_in_markdown(text, settings)) {
      if (chosen.empty() || credit.begin >= chosen.back().end) {
        credit.end = std::max(credit.is_removable ? credit.end : credit.begin,
                              end_of_marked_part(lines, credit, settings));
        chosen.push_back(credit);
      }
    }
    return chosen;
  };
  return delete_credits(description, choose).value_or(description);
}

std::string clean_title(const std::string& title, const AttributionSettings& settings) {
  static const Pattern remark(R"((\s*(?:\([^()]*\)|\[[^\[\]]*\])|\s+(?:-|–|—|\|)\s.*$))");
  std::string cleaned = title;
  for (const std::string_view match : remark.matches(title)) {
    const std::string_view part = trim(match);
    const bool is_bracketed = part.starts_with('(') || part.starts_with('[');
    const Credits found = credits_in_markdown(
        is_bracketed ? part.substr(1, part.size() - 2) : part.substr(part.find(' ') + 1), settings);
    if (!found.empty() && found.front().is_removable) {
      cleaned = replace_all(cleaned, match, "");
    }
  }
  return cleaned == title || trim(cleaned).empty() ? title : std::string(trim(cleaned));
}

/// A squash names the authors of the commits as co-authors.
std::vector<Finding> check_authors_as_trailers(const RuleInput& input, const AttributionSettings& settings) {
  std::vector<Finding> findings;
  Strings trailers;
  for (const git::Commit* commit : input.commits) {
    // The account that opened the pull request becomes the author instead.
    if (lower(commit->author->github_login()) != lower(input.change.pull_request->author) ||
        input.change.pull_request->author.empty()) {
      add_missing(trailers, {"Co-authored-by: " + commit->author->text()});
    }
  }
  for (const std::string& trailer : trailers) {
    if (const Credits credits = find_credits("-\n\n" + trailer, settings);
        !credits.empty() && credits.front().tool != nullptr) {
      append(findings, input.squash_findings(
                           "", concat("GitHub adds `", trailer, '`'),
                           "make yourself the author of those commits, or delete that line when you merge"));
    }
  }
  return findings;
}

Result check_attribution(const RuleInput& input, const AttributionSettings& settings) {
  Result result = check_commits(input, settings, credits_in_markdown);
  const auto check_part = [&](const std::string& part, const std::string& text) {
    const Views lines = message_lines(text);
    const Credits credits = credits_in_markdown(text, settings);
    for (const Credit& credit :
         input.has_exempt_author() ? without_exempt_credits(credits, lines) : credits) {
      Finding& finding = result.findings.emplace_back(finding_for(credit, lines));
      finding.part = part;
      finding.line = part == "title" ? 0 : finding.line;
    }
  };
  const auto& pull = input.change.pull_request;
  const bool is_outside_paths = input.commits.empty() && !input.change.commits.empty();
  if (pull && settings.pull_request != AttributionSettings::PullRequest::off && !is_outside_paths) {
    check_part("title", pull->title.value_or(""));
    check_part("description", pull->description.value_or(""));
  }
  if (pull && !settings.refuse_ai_author) {
    append(result.findings, check_authors_as_trailers(input, settings));
  }
  return result;
}

}  // namespace

PullRequestInfo without_credit(PullRequestInfo pull, const AttributionSettings& settings) {
  if (pull.title) {
    pull.title = clean_title(*pull.title, settings);
  }
  if (pull.description) {
    pull.description = clean_description(*pull.description, settings);
  }
  return pull;
}

}  // namespace attribution

Rule attribution_rule() {
  return make_rule(Reads::messages, attribution::check_attribution);
}

}  // namespace gatehouse
