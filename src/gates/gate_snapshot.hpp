#pragma once

#include "exec/snapshot.hpp"
#include "gates/build_outputs.hpp"
#include "policy/gate.hpp"

namespace gatehouse {

/// A gate's command that is about to run, with all that it gets.
struct GateJob {
  const Gate& gate;
  const Snapshot& snapshot;
  const Context& context;
  /// What the log and the progress line call it.
  std::string label;
  Environment environment;
  fs::path log;

  /// Lists paths for `xargs -0` in a file, and names that file in `variable`.
  void pass_paths(std::string_view variable, const Strings& paths);
  /// A file that an earlier run left, or that was committed, would be taken for this run's.
  void remove_old_output(const std::string& path) const;

  std::optional<TemporaryFolder> scratch{};
};

/// A snapshot in which gates run one after the other, each on the output that it left last time if that is
/// safe. Gates, benchmarks, generators and proofs all run their commands through one.
class GateSnapshot {
 public:
  /// `gates` are all that may run here. For `purpose`, see SnapshotOptions. Throws Untrusted.
  GateSnapshot(const Context& context, Revision revision, std::string purpose, std::span<const Gate> gates,
               const Machine& machine);

  const fs::path& folder() const { return snapshot_.folder(); }
  void restore() { snapshot_.restore(); }
  /// Whether what has run so far has seen anything of an earlier run.
  Build build() const { return outputs_.is_clean() ? Build::clean : Build::incremental; }

  /// Gives the gate its links and its old output, and calls `work`, which runs it and says whether it passed.
  /// `label` takes the place of its name, if given. Throws StaleOutputs.
  void run(const Gate& gate, const std::function<bool(GateJob&)>& work, const std::string& label = {});

 private:
  const Context& context_;
  Snapshot snapshot_;
  BuildOutputs outputs_{snapshot_.folder()};
};

/// Calls `work` with the context, and once more with a clean start if old output has misled it.
template <typename Work>
auto repeat_if_stale(Context context, const Work& work) {
  try {
    return work(context);
  } catch (const StaleOutputs&) {
    context.starts_clean = true;
    return work(context);
  }
}

}  // namespace gatehouse
