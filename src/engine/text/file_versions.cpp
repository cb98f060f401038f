#include "engine/text/file_versions.hpp"

namespace gatehouse {
namespace {

std::vector<CommitFile> files_of_commits(const std::vector<git::Commit>& commits, const Change& change,
                                         bool with_heads) {
  if (change.kind != Change::Kind::range || commits.size() < (with_heads ? 1U : 2U)) {
    return {};
  }
  auto oids = transformed<git::Oids>(commits, [](const git::Commit& commit) { return *commit.oid; });
  std::vector<CommitFile> files;
  for (auto& [commit, file] : files_by_commit(*change.repository, oids)) {
    const git::Entry* last = change.tree->find(file.path);
    if (with_heads || last == nullptr || last->oid != file.oid) {
      files.push_back({std::move(file), commit});
    }
  }
  return files;
}

}  // namespace

std::vector<CommitFile> outgoing_files(const Change& change) {
  return files_of_commits(change.outgoing_commits(), change, change.outgoing.has_value());
}

std::vector<CommitFile> intermediate_files(const Change& change) {
  return change.bases.empty() ? std::vector<CommitFile>() : files_of_commits(change.commits, change, false);
}

std::string rewrite_hint(const Change& change, const git::Oid& commit) {
  const auto found = std::ranges::find(change.outgoing_commits(), std::optional(commit), &git::Commit::oid);
  return concat("it is in commit ", commit.abbreviated(),
                ", and removing it in a later commit leaves it in the history; edit that commit with ",
                reword_hint(change, *found));
}

Result skipped_without_base(const RuleInput& input) {
  return skipped(input.rule.name, not_run(input.rule.name, "there is no base to compare with"));
}

void warn_in_fixtures(Result& result, const Strings& fixtures) {
  const Globs globs(fixtures);
  for (Finding& finding : result.findings) {
    if (globs.matches(finding.path)) {
      finding.level = std::min(finding.level, Level::warn);
    }
  }
}

}  // namespace gatehouse
