// The rules that refuse a file because of its path: never-commit, frozen and no-new-files.

#include <set>

#include "engine/text/file_versions.hpp"
#include "git/branches.hpp"
#include "settings/frozen.hpp"
#include "settings/never_commit.hpp"
#include "settings/no_new_files.hpp"

namespace gatehouse {
namespace {

/// Unlike with other rules, an empty `paths` selects no file.
bool is_listed(const RuleInput& input, const std::string& path) {
  return !input.rule.filter.paths.empty() && input.rule.filter.selects(path);
}

template <typename RuleSettings>
Finding path_finding(const RuleSettings& settings, const git::Entry& file, std::string_view kind,
                     std::string_view problem, const std::string& hint) {
  return {.code = concat(RuleSettings::id, '/', kind),
          .message = concat(problem, settings.message.empty() ? "" : ": ", trim(settings.message)),
          .hint = hint,
          .path = file.path,
          .fingerprint_key = std::string(kind)};
}

std::string undo_hint(const Change& change) {
  return change.kind == Change::Kind::staged ? "take it out of the commit with `git restore --staged PATH`"
                                             : "take it out of these commits";
}

/// A commit that restores trunk's version of a file undoes a forbidden change, so it is accepted.
void drop_what_trunk_has(Result& result, const RuleInput& input) {
  const Change& change = input.change;
  if (result.findings.empty() || (change.kind != Change::Kind::staged && !change.push)) {
    return;
  }
  const git::Branches branches(*change.repository, input.policy.trunk, {},
                               change.push ? change.push->remote : "");
  const auto* trunk = branches.trunk_of(change.head.value_or(change.bases.front()));
  // At a push, a local trunk may itself be what is pushed.
  if (trunk == nullptr || (change.push && trunk->remote.empty())) {
    return;
  }
  const git::Tree tree(*change.repository, trunk->tip);
  std::erase_if(result.findings, [&](const Finding& finding) {
    const git::Entry* theirs = tree.find(finding.path);
    const git::Entry* ours = change.tree->find(finding.path);
    return theirs != nullptr && ours != nullptr ? *theirs == *ours : theirs == ours;
  });
}

Result check_never_commit(const RuleInput& input, const NeverCommitSettings& settings) {
  Result result;
  std::set<std::string> reported;
  const auto is_refused = [&](const git::ChangedFile& file) {
    const bool is_gatehouse_file =
        file.path == local_policy_file_name || file_name_of(file.path).starts_with(draft_prefix);
    return !file.is_deleted() && (is_gatehouse_file || is_listed(input, file.path)) &&
           reported.insert(file.path).second;
  };
  const std::string problem = "this file must not be committed";
  for (const git::ChangedFile& file : *input.change.files) {
    if (is_refused(file)) {
      result.findings.push_back(
          path_finding(settings, file, "found", problem,
                       concat("keep it out of git with `git rm --cached PATH`",
                              input.change.kind == Change::Kind::range ? " in the commit that adds it" : "",
                              ", and add it to .gitignore")));
    }
  }
  for (const CommitFile& file :
       settings.paths.is_set ? outgoing_files(input.change) : std::vector<CommitFile>()) {
    if (!file.existed_at_same_path() && is_refused(file)) {
      result.findings.push_back(
          path_finding(settings, file, "found", problem, rewrite_hint(input.change, file.commit)));
      result.findings.back().commit = file.commit;
    }
  }
  return result;
}

Result check_frozen(const RuleInput& input, const FrozenSettings& settings) {
  if (input.change.bases.empty()) {
    return skipped_without_base(input);
  }
  Result result;
  for (const git::ChangedFile* file : input.files) {
    if (is_listed(input, file->path)) {
      const std::string_view kind = file->is_deleted()             ? "deleted"
                                    : file->existed_at_same_path() ? "changed"
                                                                   : "added";
      result.findings.push_back(path_finding(settings, *file, kind, concat("files here may not be ", kind),
                                             undo_hint(input.change)));
    }
  }
  drop_what_trunk_has(result, input);
  return result;
}

Result check_no_new_files(const RuleInput& input, const NoNewFilesSettings& settings) {
  if (input.change.bases.empty()) {
    return skipped_without_base(input);
  }
  Result result;
  for (const git::ChangedFile* file : input.files) {
    const bool was_there = std::ranges::any_of(
        file->origins, [&input](const git::Entry& origin) { return is_listed(input, origin.path); });
    if (is_listed(input, file->path) && !was_there) {
      result.findings.push_back(
          path_finding(settings, *file, "added", "no new file may be added here", undo_hint(input.change)));
    }
  }
  drop_what_trunk_has(result, input);
  return result;
}

}  // namespace

Rule never_commit_rule() {
  return make_rule(Reads::files, check_never_commit);
}

Rule frozen_rule() {
  return make_rule(Reads::files, check_frozen);
}

Rule no_new_files_rule() {
  return make_rule(Reads::files, check_no_new_files);
}

}  // namespace gatehouse
