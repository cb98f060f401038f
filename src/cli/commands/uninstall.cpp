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
    return print_lines(setup::update_agent_hooks(repository, options.agents, std::nullopt));
  }
  Strings messages = setup::uninstall(repository);
  // The agents' settings files are shared with the team, so they change only on request.
  if (const Strings agents = setup::agents_with_hook(repository.root()); !agents.empty()) {
    messages.push_back(
        concat("The agent hook is still installed. To remove it too, run `gatehouse uninstall --agent ",
               join(agents, ","), "`."));
  }
  return print_lines(messages);
}

}  // namespace

void declare_uninstall(const Parser& program) {
  const Parser parser = program.command("uninstall", "Remove the git hooks and restore the earlier ones");
  UninstallOptions& options = parser.runs(uninstall_command);
  parser.option("--agent", options.agents, "NAME,...", "Remove only the hooks of these coding agents")
      .comma_separated();
}

}  // namespace gatehouse::cli
