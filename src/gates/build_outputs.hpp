#pragma once

// Incremental builds: what gates have built in a snapshot, and whether the next commit may build on it.

#include <set>

#include "base/open_counter.hpp"
#include "exec/snapshot.hpp"
#include "gates/machine.hpp"

namespace gatehouse {

/// A gate's result may depend on output that was built from another commit, so it must run again from
/// scratch.
struct StaleOutputs : std::exception {};

/// What is stored about a gate's last run.
struct BuildRecord {
  Digest environment_key;
  git::Oid commit;
  /// Relative to the snapshot's root.
  Strings outputs{};
  /// An edit has changed what a file includes, and no run has passed since.
  bool may_have_more_readers = false;
  /// How often a complete build opens each tracked file.
  OpenCounter::Counts opens{};
  /// For each edited file, how many of those opens have not been seen since the edit.
  OpenCounter::Counts pending_opens{};

  static auto members(auto& self) {
    return std::tie(self.environment_key, self.commit, self.outputs, self.may_have_more_readers, self.opens,
                    self.pending_opens);
  }
};

/// Moves the last run's output out of the snapshot before that is updated, or deletes it after a kill.
void stash_outputs(const fs::path& snapshot, bool was_killed);

/// A run starts with no output in the snapshot, as in a fresh clone. Each gate gets its own output back just
/// before it runs, and only after edits that a build can be expected to notice.
class BuildOutputs {
 public:
  explicit BuildOutputs(const Snapshot& snapshot) : snapshot_(snapshot) {}

  /// Decides which of the gates that are about to run must start clean.
  void plan(std::span<const Gate> gates, const Machine& machine, bool starts_clean);
  /// Calls `run`, which runs one of those gates, writes `log` and returns whether it passed. Throws
  /// StaleOutputs if the gate has missed an edit.
  void track(const Gate& gate, const fs::path& log, const std::function<bool()>& run);
  /// Whether any gate has been given old output so far.
  Build build() const { return build_; }

 private:
  struct GateState {
    BuildRecord record;
    /// This gate and those that `needs` connects it with. They build in each other's folders.
    Strings group;
    bool is_incremental = false;
    bool has_run = false;
  };

  fs::path stash_of(const std::string& gate) const;
  bool try_reuse(const Gate& gate, BuildRecord old, BuildRecord& next);
  void unstash(const std::string& gate);
  bool has_missed_edits(GateState& gate, const OpenCounter::Counts& opens, const fs::path& log,
                        bool has_passed);
  Strings outputs_of(const std::string& gate) const;

  const Snapshot& snapshot_;
  std::map<std::string, GateState> gates_;
  std::set<std::string> edited_;
  bool has_opened_an_edit_ = false;
  Build build_ = Build::clean;
};

}  // namespace gatehouse
