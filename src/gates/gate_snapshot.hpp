#pragma once

#include "gates/build_outputs.hpp"
#include "gates/command.hpp"

namespace gatehouse {

/// A snapshot in which gates run one after the other. Each gets its previous build output back if that is
/// safe.
class GateSnapshot : public Snapshot {
 public:
  /// `gates` are all that may run here. For `purpose`, see SnapshotOptions. Throws Untrusted.
  GateSnapshot(const Context& context, Revision revision, std::string purpose, std::span<const Gate> gates,
               const Machine& machine);

  /// Whether any gate so far has seen the output of an earlier run.
  Build build() const { return outputs_.build(); }

  /// Gives the gate its links and its old output, and has `execute` run it. Throws StaleOutputs.
  GateRun run(const Gate& gate, const std::string& label,
              const std::function<GateRun(GateJob&)>& execute = run_gate);

 private:
  const Context& context_;
  BuildOutputs outputs_{*this};
};

/// Calls `attempt`. If old build output turns out to be stale, calls it once more with a clean start.
template <typename Attempt>
auto repeat_if_stale(Context context, const Attempt& attempt) {
  try {
    return attempt(context);
  } catch (const StaleOutputs&) {
    context.starts_clean = true;
    return attempt(context);
  }
}

}  // namespace gatehouse
