#pragma once

#include "exec/context.hpp"
#include "git/checkout.hpp"
#include "git/tree.hpp"
#include "model/change.hpp"

namespace gatehouse {

/// All files of a commit or of the index.
struct Revision {
  Lazy<git::Repository> repository;
  /// Nothing for the index.
  std::optional<git::Oid> commit;
  Lazy<git::Tree> tree;

  static Revision head_of(const Change& change) { return {change.repository, change.head, change.tree}; }
  static Revision at(const git::Repository& repository, const git::Oid& commit);
};

struct SnapshotOptions {
  /// A check that must not share the gates' checkout names one of its own.
  std::string purpose{};
  git::StaleSubmodule stale = git::StaleSubmodule::blocks;
  /// Called once the lock is held, while the folder is still as its last user left it.
  std::function<void(const fs::path& folder, bool was_killed)> before_update = [](const fs::path&, bool) {};
};

/// A private checkout of a whole revision in the cache, locked for as long as this object lives. It holds the
/// revision's files and nothing else.
class Snapshot {
 public:
  /// Waits while another process has the snapshot. Throws Untrusted.
  Snapshot(const Context& context, Revision revision, const SnapshotOptions& options = {});
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  const git::Repository& repository() const { return *revision_.repository; }
  /// For the index, a commit that no ref points at.
  const git::Oid& commit() const { return commit_; }
  const git::Tree& tree() const { return *revision_.tree; }
  const fs::path& folder() const { return folder_; }
  const File& lock() const { return lock_; }
  const Strings& empty_submodules() const { return empty_submodules_; }
  const std::vector<fs::path>& links() const { return links_; }

  /// Makes untracked paths of the user's checkout appear in the snapshot, and "../NAME" beside it. Throws
  /// Blocked for a tracked path.
  void link_all(const Strings& paths);
  /// Takes back the links, and what commands have done to tracked files. Their outputs stay.
  void restore();
  /// `environment` for a program that runs here, with `links` in place. Its search paths lead to the
  /// snapshot's files instead of the user's.
  Environment redirect(Environment environment, const Strings& links) const;
  /// The path for a new log. Only the latest logs are kept.
  fs::path new_log(std::string_view name) const;

 private:
  void link(const std::string& path);
  /// False if one is left.
  bool remove_links();

  Revision revision_;
  git::StaleSubmodule stale_;
  fs::path folder_;
  git::Oid commit_;
  /// Exists while the snapshot is in use. Found at the start, it means that the last user was killed.
  fs::path in_use_;
  File lock_;
  Strings empty_submodules_;
  std::vector<fs::path> links_;
};

}  // namespace gatehouse
