#pragma once

#include <functional>
#include <map>

#include "base/hash.hpp"
#include "git/checkout.hpp"
#include "git/tree.hpp"

namespace gatehouse {

/// A repository's private checkout, at one commit and locked for as long as this object lives.
class Snapshot {
 public:
  /// For each gate about to run, what its outputs depend on besides the files: its command and its tools.
  using Recipes = std::map<std::string, Digest>;

  /// Calls `waiting` while another process has the snapshot. Old outputs are kept unless a recipe has
  /// changed, which make would not notice.
  Snapshot(const git::Repository& repository, git::Oid commit, const fs::path& workspace,
           const Recipes& recipes, const std::function<void()>& waiting,
           git::Stale stale = git::Stale::blocks);
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  const fs::path& folder() const { return folder_; }
  const File& lock() const { return lock_; }
  const Strings& empty_submodules() const { return empty_submodules_; }

  /// Takes back the links, and what gates have done to tracked files. Their outputs stay.
  void restore();
  /// Makes untracked paths of the user's checkout appear in the snapshot. Throws Blocked for one that `tree`
  /// tracks.
  void link_all(const Strings& paths, const git::Tree& tree);

  /// Removes a workspace's snapshot, logs and builds. The caller holds its locks.
  static void discard(const fs::path& workspace);

 private:
  void link(const std::string& path);
  /// False if one is left.
  bool remove_links();

  const git::Repository& repository_;
  git::Oid commit_;
  git::Stale stale_;
  fs::path folder_;
  /// Exists while the snapshot is in use. Found at the start, it means that the last user was killed.
  fs::path in_use_;
  File lock_;
  Strings empty_submodules_;
  std::vector<fs::path> links_;
};

}  // namespace gatehouse
