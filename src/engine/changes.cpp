#include "engine/changes.hpp"

namespace gatehouse {
namespace {

/// Listing a large index takes longer than all the rest of a hook.
Lazy<git::Tree> tree_of_index(const Change& change) {
  return Lazy<git::Tree>([repository = change.repository, base = change.bases.front(), files = change.files] {
    auto edits =
        transformed<std::vector<const git::Entry*>>(*files, [](const git::Entry& file) { return &file; });
    return git::Tree(*repository, base, std::move(edits), std::make_shared<Lazy<git::ChangedFiles>>(files));
  });
}

Change between(Change::Kind kind, const git::Repository& repository, const git::Oids& bases,
               const std::optional<git::Oid>& head) {
  Change change;
  change.kind = kind;
  change.repository = Lazy<git::Repository>::of(repository);
  change.bases = bases;
  change.head = head;
  Lazy<git::ChangedFiles> files(
      [opened = change.repository, bases, head] { return changed_files(*opened, bases, head); });
  return with_files(std::move(change), std::move(files));
}

}  // namespace

Change change_of_message(std::string message, bool in_repository, const git::CommitEncoding& encoding) {
  Change change;
  change.kind = Change::Kind::message;
  change.commits = {git::pending_commit(std::move(message), encoding)};
  change.repository = Lazy<git::Repository>(git::Repository::discover);
  if (in_repository) {
    change.files =
        Lazy<git::ChangedFiles>([opened = change.repository] { return *change_of_index(*opened).files; });
  }
  return change;
}

Change change_of_index(const git::Repository& repository, std::optional<git::Oids> bases) {
  return between(Change::Kind::staged, repository, bases ? *bases : next_parents(repository), std::nullopt);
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

Change with_files(Change change, Lazy<git::ChangedFiles> files) {
  change.files = std::move(files);
  change.tree = !change.head && change.bases.size() == 1
                    ? tree_of_index(change)
                    : Lazy<git::Tree>([opened = change.repository, head = change.head] {
                        return git::Tree(*opened, head);
                      });
  return change;
}

Change with_cached_files(Change change, const ResultCache& cache) {
  const Digest key =
      cache_key("changed files").add(git::oid_lines(change.bases)).add(change.head.value().hex).digest();
  Lazy<git::ChangedFiles> files(
      [opened = change.repository, bases = change.bases, head = change.head, cache, key] {
        auto found = cache.get<git::ChangedFiles>(key);
        if (!found && found.emplace(changed_files(*opened, bases, head)).size() <= max_cached_files) {
          cache.put(key, *found);
        }
        return std::move(*found);
      });
  return with_files(std::move(change), std::move(files));
}

}  // namespace gatehouse
