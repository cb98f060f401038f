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
  }
  return result;
}

}  // namespace

Rule subject_rule() {
  return make_rule(Reads::messages, check_subject);
}

}  // namespace gatehouse
