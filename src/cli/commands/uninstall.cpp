#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/resolve.hpp"
#include "setup/agent_hooks.hpp"
#include "setup/install.hpp"

namespace gatehouse::cli {
namespace {

struct UninstallOptions : CommonOptions {
  Strings agents;
};

ExitCode uninstall_command(const UninstallOptions& options) {
  const auto repository = git::Repository::discover();
  if (!options.agents.empty()) {
    return print_lines(setup::wire_agents(repository, options.agents, std::nullopt));
  }
  Strings done = setup::uninstall(repository);
  // Those settings are the whole team's.
  if (const Strings wired = setup::wired_agents(repository.root()); !wired.empty()) {
    done.push_back(concat("The agents' hook stays. To remove it too, run `gatehouse uninstall --agent ",
                          join(wired, ","), "`."));
  }
  return print_lines(done);
}

}  // namespace

void declare_uninstall(const Parser& program) {
  const Parser parser = program.command("uninstall", "Remove the git hooks and restore the earlier ones");
  UninstallOptions& options = parser.runs(uninstall_command);
  parser.option("--agent", options.agents, "NAME,...", "Remove only the hooks of these coding agents")
      .comma_separated();
}

}  // namespace gatehouse::cli
