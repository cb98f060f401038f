#pragma once

#include <functional>

#include "git/repository.hpp"

namespace gatehouse {

/// A repository's private checkout, at one commit and locked for as long as this object lives.
class Snapshot {
 public:
  /// Calls `waiting` while another process has the snapshot.
  Snapshot(const git::Repository& repository, const git::Oid& commit, const fs::path& workspace,
           const std::function<void()>& waiting);
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  const fs::path& folder() const { return folder_; }
  const File& lock() const { return lock_; }
  const Strings& empty_submodules() const { return empty_submodules_; }

  /// Makes an untracked path of the user's checkout appear in the snapshot, until this object is gone.
  void link(const std::string& path);

  /// Removes a workspace's snapshot and logs, once no one is using it.
  static void discard(const fs::path& workspace, const std::function<void()>& waiting);

 private:
  fs::path user_root_;
  fs::path folder_;
  /// Exists while the snapshot is in use. Found at the start, it means that the last user was killed.
  fs::path in_use_;
  File lock_;
  Strings empty_submodules_;
  std::vector<fs::path> links_;
};

}  // namespace gatehouse
