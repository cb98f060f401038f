#include "settings/subject.hpp"
#include "checks/messages/message_parts.hpp"
#include "checks/messages/subject_format.hpp"
#include "engine/rule.hpp"

namespace gatehouse {
namespace {

/// Whether git, a host or a release tool chose the words. It need not be a merge: hosts word squashes alike.
bool is_generated_subject(std::string_view subject) {
  static const BytePattern forms(
      R"(Merge (?:(?:remote-tracking )?branch(?:es)?|tags?|commits?) '.*|Merge remote-tracking branch)"
      R"(|Merge pull request #?\d.*|Merge [0-9a-f]{7,} into [0-9a-f]{7,}|Add '.*' from commit '\w+')"
      // Azure DevOps, Bitbucket and Bitbucket Server.
      R"(|Merged PR \d+: .*|Merged in \S+ \(pull request #\d+\)|(?:Merged|Auto-merged) \S+ into \S+)"
      R"(|Pull request #\d+: .*|Automatic merge(?: from \S+ -> \S+)?|Squashed commit of the following:)"
      // `npm version` and its like.
      R"(|v?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?(?: [\[(](?:skip[ -]ci|ci[ -]skip)[\])])?)");
  return is_revert(subject) || forms.matches_all_of(subject);
}

/// Which lines belong to a trailer. Prose such as "Note: it is slow" counts only in a closing block of them.
std::vector<bool> trailer_lines(const Views& lines) {
  std::vector<bool> marks(lines.size());
  std::vector<Trailer> trailers = find_trailers(lines);
  std::erase_if(trailers,
                [](const Trailer& trailer) { return !trailer.is_one_word || !trailer.starts_line; });
  size_t block = lines.size();
  while (block > 0 && lines[block - 1].empty()) {
    --block;
  }
  std::for_each(trailers.rbegin(), trailers.rend(), [&](const Trailer& trailer) {
    block = trailer.end == block ? trailer.begin : block;
    for (size_t i = trailer.begin; i < trailer.end; ++i) {
      marks[i] = block == trailer.begin || contains(trailer.key, "-");
    }
  });
  return marks;
}

/// The lines of the body, from 0, that are too long although they could be wrapped.
std::vector<size_t> long_body_lines(const Views& lines, size_t limit) {
  const std::vector<bool> is_trailer = trailer_lines(lines);
  const auto subject = std::ranges::find_if_not(lines, &std::string_view::empty);
  std::vector<size_t> found;
  bool is_fenced = false;
  for (auto i = static_cast<size_t>(std::find(subject, lines.end(), "") - lines.begin()); i < lines.size();
       ++i) {
    const std::string_view line = lines[i];
    const std::string_view text = trim(line);
    is_fenced = is_fenced != (text.starts_with("```") || text.starts_with("~~~"));
    const bool is_verbatim =
        is_fenced || line.starts_with("    ") || line.starts_with('\t') || text.starts_with('>');
    if (character_count(line) > limit && !is_verbatim && !is_trailer[i] && contains(text, " ") &&
        !contains(text, "://") && !text.starts_with("(cherry picked from commit ")) {
      found.push_back(i);
    }
  }
  return found;
}

std::vector<Finding> problems_in(const RuleInput& input, const git::Commit& commit,
                                 const std::string& subject, const SubjectSettings& settings,
                                 const SubjectFormat& format) {
  std::vector<Finding> problems;
  const bool is_squash = input.is_by_github(commit);
  for (const Finding& found : is_squash ? SubjectFormat(settings, SubjectFormat::For::squash).check(subject)
                                        : format.check(subject)) {
    problems.push_back(input.message_finding(commit, found.code, found.message, found.hint, 1));
  }
  // GitHub makes the body of a squash from a list of the commits, or from the description.
  const auto limit = is_squash ? 0 : static_cast<size_t>(settings.max_body_line_length);
  const Views lines = limit > 0 ? message_lines(commit.message) : Views{};
  for (const size_t index : long_body_lines(lines, limit)) {
    problems.push_back(input.message_finding(
        commit, "subject/body-line-too-long",
        concat("this line has ", character_count(lines[index]), " characters, over the limit of ", limit),
        "wrap it", index + 1));
  }
  return problems;
}

std::vector<Finding> check_title_as_subject(const RuleInput& input, const SubjectSettings& settings) {
  const auto& pull = input.change.pull_request;
  if (!pull || !pull->title || !pull->squash.takes_title || input.commits.empty() ||
      input.has_exempt_author() || is_generated_subject(trim(*pull->title))) {
    return {};
  }
  if (is_fixup(trim(*pull->title))) {
    return input.squash_findings("title", "its subject marks it as a fixup",
                                 "change the title, which becomes the subject");
  }
  std::vector<Finding> findings;
  for (const Finding& found : SubjectFormat(settings, SubjectFormat::For::squash).check(trim(*pull->title))) {
    append(findings,
           input.squash_findings("title", found.message, "change the title, which becomes the subject"));
  }
  return findings;
}

Result check_subject(const RuleInput& input, const SubjectSettings& settings) {
  const SubjectFormat format(settings, SubjectFormat::For::commit);
  Result result;
  for (const git::Commit* commit : input.commits) {
    const bool is_squash = input.is_by_github(*commit) && !is_generated_subject(subject_of(commit->message));
    const std::string subject =
        subject_of(is_squash ? without_githubs_words(commit->message) : commit->message);
    if (is_fixup(subject)) {
      if (commit->oid) {
        result.findings.push_back({.code = "subject/fixup",
                                   .message = concat("this commit has not been squashed: ", subject),
                                   .hint = is_squash ? "" : "squash it with `git rebase -i --autosquash`",
                                   .line = 1,
                                   .commit = commit->oid});
      }
      continue;
    }
    // The exemptions come last, because some of them need a git process.
    if (const std::vector<Finding> problems = problems_in(input, *commit, subject, settings, format);
        !problems.empty() && !is_generated_subject(subject) &&
        !is_subtree_squash(input.change.repository, *commit) &&
        !(subject.starts_with("Merge ") && *commit->is_merge) && !input.is_exempt(*commit)) {
      append(result.findings, problems);
    }
  }
  append(result.findings, check_title_as_subject(input, settings));
  return result;
}

}  // namespace

Rule subject_rule() {
  return make_rule(Reads::messages, check_subject);
}

}  // namespace gatehouse
