#include "checks/content/versions.hpp"

namespace gatehouse::content {

std::vector<PassingFile> passing_files(const Change& change) {
  if (change.kind != Change::Kind::range || change.commits.size() < 2 || change.bases.empty()) {
    return {};
  }
  git::Oids commits;
  std::ranges::transform(change.commits, std::back_inserter(commits),
                         [](const git::Commit& commit) { return *commit.oid; });
  std::vector<PassingFile> files;
  for (auto& [commit, pair] : pairs_by_commit(*change.repository, commits)) {
    const git::Entry* last = change.tree->find(pair.path());
    if (pair.after.is_file() && (last == nullptr || last->oid != pair.after.oid)) {
      files.push_back({git::ChangedFile::of(std::move(pair)), commit});
    }
  }
  return files;
}

std::string rewrite_hint(const Change& change, const git::Oid& commit) {
  const auto found = std::ranges::find(change.commits, std::optional(commit), &git::Commit::oid);
  return concat("a later commit does not take it out of the history; edit this one with ",
                change.reword_hint(*found));
}

Result without_a_base(const RuleInput& input) {
  return skipped(input.settings.key,
                 note(input.settings.key + "/not-run", "there is no base to compare with"));
}

void spare_fixtures(Result& result, const Node& settings) {
  const Globs fixtures(settings["fixtures"].texts());
  for (Finding& finding : result.findings) {
    if (fixtures.matches(finding.path)) {
      finding.level = std::min(finding.level, Level::warn);
    }
  }
}

}  // namespace gatehouse::content
