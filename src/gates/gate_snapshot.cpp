#include "gates/gate_snapshot.hpp"

#include "base/error.hpp"

namespace gatehouse {
namespace {

void set_outputs_aside(const fs::path& folder, bool was_killed) {
  const BuildOutputs outputs(folder);
  was_killed ? outputs.drop_all() : outputs.set_aside();
}

}  // namespace

void GateJob::pass_paths(std::string_view variable, const Strings& paths) {
  std::string list;
  for (const std::string& path : paths) {
    // "./" keeps a name that starts with "-" from being read as an option.
    list += concat("./", path, '\0');
  }
  const fs::path file = (scratch ? *scratch : scratch.emplace()).path() / variable;
  write_file(file, list);
  environment.set(variable, file.native());
}

void GateJob::remove_old_output(const std::string& path) const {
  if (!is_within((snapshot.folder() / path).parent_path(), snapshot.folder())) {
    throw Blocked(concat("the report ", path, " lies behind a link; have it written elsewhere"));
  }
  fs::remove(snapshot.folder() / path);
}

GateSnapshot::GateSnapshot(const Context& context, Revision revision, std::string purpose,
                           std::span<const Gate> gates, const Machine& machine)
    : context_(context),
      snapshot_(context, std::move(revision),
                {.purpose = std::move(purpose), .before_update = set_outputs_aside}) {
  outputs_.plan(snapshot_.repository(), snapshot_.commit(), gates, machine, context.starts_clean);
}

void GateSnapshot::run(const Gate& gate, const std::function<bool(GateJob&)>& work,
                       const std::string& label) {
  snapshot_.link_all(gate.links);
  const std::string& name = label.empty() ? gate.name : label;
  const Environment environment = Machine::environment(gate, snapshot_.repository().root());
  GateJob job{
      gate, snapshot_, context_, name, snapshot_.redirect(environment, gate.links), snapshot_.new_log(name)};
  outputs_.track(gate, snapshot_.tree(), snapshot_.links(), job.log, [&] { return work(job); });
}

}  // namespace gatehouse
