#include "settings/subject.hpp"
#include "checks/messages/message_parts.hpp"
#include "checks/messages/subject_format.hpp"
#include "engine/rule.hpp"

namespace gatehouse {
namespace {

bool is_written_by_git(const git::Commit& commit, std::string_view subject) {
  return is_revert(subject) || subject.starts_with("Merge branch '") ||
         (subject.starts_with("Merge ") && *commit.is_merge);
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

Result check_subject(const RuleInput& input, const SubjectSettings& settings) {
  const SubjectFormat format(settings, SubjectFormat::For::commit);
  Result result;
  for (const git::Commit* commit : input.commits) {
    const std::string subject = subject_of(commit->message);
    if (is_fixup(subject) && commit->oid) {
      result.findings.push_back({.code = "subject/fixup",
                                 .message = concat("this commit has not been squashed: ", subject),
                                 .hint = "squash it with `git rebase -i --autosquash`",
                                 .line = 1,
                                 .commit = commit->oid});
    }
    if (is_fixup(subject) || is_written_by_git(*commit, subject)) {
      continue;
    }
    for (const Finding& found : format.check(subject)) {
      result.findings.push_back(input.message_finding(*commit, found.code, found.message, found.hint, 1));
    }
    const auto limit = static_cast<size_t>(settings.max_body_line_length);
    const Views lines = limit > 0 ? message_lines(commit->message) : Views{};
    for (const size_t index : long_body_lines(lines, limit)) {
      result.findings.push_back(input.message_finding(
          *commit, "subject/body-line-too-long",
          concat("this line has ", character_count(lines[index]), " characters, over the limit of ", limit),
          "wrap it", index + 1));
    }
  }
  return result;
}

}  // namespace

Rule subject_rule() {
  return make_rule(Reads::messages, check_subject);
}

}  // namespace gatehouse
