#include "gates/gate_snapshot.hpp"

namespace gatehouse {

GateSnapshot::GateSnapshot(const Context& context, Revision revision, std::string purpose,
                           std::span<const Gate> gates, const Machine& machine)
    : Snapshot(context, std::move(revision), {.purpose = std::move(purpose), .before_update = stash_outputs}),
      context_(context) {
  outputs_.plan(gates, machine, context.starts_clean);
}

GateRun GateSnapshot::run(const Gate& gate, const std::string& label,
                          const std::function<GateRun(GateJob&)>& execute) {
  link_all(gate.links);
  GateJob job{gate,
              *this,
              context_,
              label,
              redirect(gate_environment(context_, gate, repository().root()), gate.links),
              new_log(label)};
  GateRun run;
  outputs_.track(gate, job.log, [&] { return (run = execute(job)).passed(); });
  return run;
}

}  // namespace gatehouse
