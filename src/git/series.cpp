#include "git/series.hpp"

#include "git/history.hpp"
#include "git/index.hpp"

namespace gatehouse::git {
namespace {

void require_free_names(const Repository& repository, const std::vector<SeriesStep>& steps) {
  const std::string listing = repository.run({"for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"});
  for (const SeriesStep& step : steps) {
    if (step.branch.starts_with('-') ||
        !repository.try_run({"check-ref-format", "refs/heads/" + step.branch}).ok()) {
      throw UsageError(concat("'", step.branch, "' cannot be the name of a branch; give another --prefix"));
    }
    for (const std::string_view taken : split(listing, '\n')) {
      if (concat(taken, '/').starts_with(step.branch + '/') || step.branch.starts_with(concat(taken, '/'))) {
        throw UsageError(
            concat("the branch ", taken,
                   " is in the way, so no branch was created; give another --prefix, or delete it"));
      }
    }
  }
}

/// Removals come first, as a file may take the place of a folder.
std::vector<Entry> entries_after(const std::vector<FilePair>& files) {
  std::vector<Entry> entries;
  for (const FilePair& file : files) {
    if (file.is_renamed()) {
      entries.push_back({file.before.path, Mode::absent, {}});
    }
    entries.push_back(file.after);
  }
  std::stable_partition(entries.begin(), entries.end(),
                        [](const Entry& entry) { return entry.mode == Mode::absent; });
  return entries;
}

}  // namespace

Oids create_series(const Repository& repository, const Oid& base, const Oid& head,
                   const std::vector<SeriesStep>& steps) {
  require_free_names(repository, steps);
  if (!repository.try_run({"var", "GIT_COMMITTER_IDENT"}).ok()) {
    throw UnknownIdentity();
  }
  const Identity author = *commits_since(repository, head, {base}).commits.front().author;
  const Repository as_author =
      repository.with("GIT_AUTHOR_NAME", author.name).with("GIT_AUTHOR_EMAIL", author.email);
  const bool signs = trim(repository.try_run({"config", "--type=bool", "commit.gpgSign"}).out) == "true";

  const ScratchIndex index(repository);
  index.read_tree(base);
  Oids commits;
  std::string tree;
  std::string creations;
  for (const SeriesStep& step : steps) {
    index.put(entries_after(step.files));
    tree = index.write_tree().hex;
    commits.emplace_back(trim(as_author.run({"commit-tree", signs ? "--gpg-sign" : "--no-gpg-sign", "-p",
                                             (commits.empty() ? base : commits.back()).hex, tree},
                                            step.message)));
    creations += concat("create refs/heads/", step.branch, ' ', commits.back().hex, '\n');
  }
  if (tree != repository.tree_of(head).hex) {
    throw Blocked("the slices do not add up to the head, so no branch was created; run `git fsck`");
  }
  repository.run({"update-ref", "-m", "prsize: split off " + head.abbreviated(), "--stdin"}, creations);
  return commits;
}

}  // namespace gatehouse::git
