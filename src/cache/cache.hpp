#pragma once

#include <optional>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "git/repository.hpp"

namespace gatehouse {

/// A plain folder of cached results, snapshots, logs and pinned tools. It lies outside every checkout, so
/// that a tool which searches upwards for its config or modules cannot find the user's working files.
class Cache {
 public:
  explicit Cache(fs::path folder) : folder_(std::move(folder)) {}
  static Cache for_user();

  const fs::path& folder() const { return folder_; }
  fs::path entries_folder() const { return folder_ / "entries-v1"; }
  fs::path snapshots_folder() const { return folder_ / "snapshots-v1"; }
  fs::path tools_folder() const { return folder_ / "tools-v1"; }
  /// Where this repository's snapshot, its lock and its logs are. All worktrees share it. A check that needs
  /// a checkout of its own names a `purpose`.
  fs::path snapshot_folder(const git::Repository& repository, std::string_view purpose = {}) const;

  /// An entry that is damaged or cannot be read is a miss.
  std::optional<std::string> get(const Digest& key) const;
  /// Does nothing if the entry cannot be written, or would hold a secret: the work is then only repeated.
  void put(const Digest& key, std::string_view value = {}) const;
  void erase(const Digest& key) const;

 private:
  fs::path entry(const Digest& key) const;

  fs::path folder_;
};

/// Identifies the sources that this program was built from. The build generates it.
const char* source_digest();

/// The start of every cache key. A Gatehouse with other sources checks everything again.
Hasher cache_key(std::string_view purpose);

}  // namespace gatehouse
