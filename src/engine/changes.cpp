#include "engine/changes.hpp"

namespace gatehouse {
namespace {

using Files = std::vector<git::ChangedFile>;

/// Listing a large index takes longer than all the rest of a hook.
Lazy<git::Tree> tree_of_index(const Change& change) {
  return Lazy<git::Tree>([repository = change.repository, base = change.bases.front(), files = change.files] {
    auto edits =
        transformed<std::vector<const git::Entry*>>(*files, [](const git::Entry& file) { return &file; });
    return git::Tree(*repository, base, std::move(edits), std::make_shared<Lazy<Files>>(files));
  });
}

Change between(Change::Kind kind, const git::Repository& repository, const git::Oids& bases,
               const std::optional<git::Oid>& head) {
  Change change;
  change.kind = kind;
  change.repository = Lazy<git::Repository>::of(repository);
  change.bases = bases;
  change.head = head;
  change.files =
      Lazy<Files>([opened = change.repository, bases, head] { return changed_files(*opened, bases, head); });
  change.tree =
      !head && bases.size() == 1
          ? tree_of_index(change)
          : Lazy<git::Tree>([opened = change.repository, head] { return git::Tree(*opened, head); });
  return change;
}

}  // namespace

Change change_of_message(std::string message, bool in_repository, const git::CommitEncoding& encoding) {
  Change change;
  change.kind = Change::Kind::message;
  change.commits = {git::pending_commit(std::move(message), encoding)};
  change.repository = Lazy<git::Repository>(git::Repository::discover);
  if (in_repository) {
    change.files = Lazy<Files>([opened = change.repository] { return *change_of_index(*opened).files; });
  }
  return change;
}

Change change_of_index(const git::Repository& repository, std::optional<git::Oids> bases) {
  return between(Change::Kind::staged, repository, bases ? *bases : next_parents(repository), std::nullopt);
}

Change change_of_index(const git::Repository& repository, const git::Oid& base, Files files) {
  Change change = change_of_index(repository, git::Oids{base});
  change.files = Lazy<Files>::of(std::move(files));
  change.tree = tree_of_index(change);
  return change;
}

Change change_of_range(const git::Repository& repository, const git::Oid& head, git::Range range) {
  Change change = between(Change::Kind::range, repository, range.bases, head);
  change.commits = std::move(range.commits);
  return change;
}

Change change_of_whole_tree(const git::Repository& repository, const std::optional<git::Oid>& head) {
  return between(Change::Kind::whole_tree, repository, {}, head);
}

Change change_since(const git::Repository& repository, const git::Oid& base, const std::string& base_name,
                    const git::Oid& head) {
  const git::ForkPoint fork{require_complete_range(repository, base, head), base_name};
  Change change = change_of_range(repository, head, commits_since(repository, head, {base}));
  change.fork = Lazy<std::optional<git::ForkPoint>>::of(fork);
  return change;
}

}  // namespace gatehouse
