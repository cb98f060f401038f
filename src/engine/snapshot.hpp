#pragma once

#include <functional>

#include "engine/kept_outputs.hpp"
#include "git/checkout.hpp"
#include "git/tree.hpp"

namespace gatehouse {

/// A repository's private checkout, at one commit and locked for as long as this object lives.
class Snapshot {
 public:
  /// It holds the commit's files and nothing else. Calls `waiting` while another process has the snapshot.
  Snapshot(const git::Repository& repository, git::Oid commit, const fs::path& workspace,
           const std::function<void()>& waiting, git::Stale stale = git::Stale::blocks);
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  const fs::path& folder() const { return folder_; }
  const File& lock() const { return lock_; }
  const Strings& empty_submodules() const { return empty_submodules_; }

  /// Names the gates that will run here, so that they can build on what they left last time.
  void expect(std::span<const Gate> gates, const Machine& machine, bool starts_clean);
  /// Gives one of them its links and its old output, and calls `run`, which writes `log` and says whether it
  /// passed. Throws StaleOutputs.
  void run(const Gate& gate, const git::Tree& tree, const fs::path& log, const std::function<bool()>& run);
  /// Whether what has run so far has seen nothing of an earlier run.
  bool is_clean() const { return outputs_.is_clean(); }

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
  KeptOutputs outputs_{folder_};
  Strings empty_submodules_;
  std::vector<fs::path> links_;
};

}  // namespace gatehouse
