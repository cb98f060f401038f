#include "setup/install.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/resolve.hpp"
#include "setup/agent_hooks.hpp"

namespace gatehouse::cli {
namespace {

struct InstallOptions : CommonOptions {
  std::optional<std::string> hooks_path;
  bool repair = false;
  Strings agents;
};

ExitCode install_command(const InstallOptions& options) {
  const auto repository = git::Repository::discover();
  if (options.repair) {
    return print_lines(setup::repair(repository, programs_folder(options.called_as)));
  }
  std::optional<fs::path> in_tree;
  if (options.hooks_path) {
    // The "." removes a trailing slash.
    const fs::path folder =
        (fs::weakly_canonical(fs::absolute(*options.hooks_path)) / ".").lexically_normal();
    in_tree = folder.parent_path().lexically_relative(repository.root());
  }
  print_lines(setup::update_agent_hooks(repository, options.agents, programs_folder(options.called_as)));
  return print_lines(setup::install(repository, programs_folder(options.called_as), in_tree));
}

}  // namespace

void declare_install(const Parser& program) {
  const Parser parser = program.command("install", "Install the git hooks in this repository");
  InstallOptions& options = parser.runs(install_command);
  parser.option("--hooks-path", options.hooks_path, "DIR",
                "Write hooks that can be committed into DIR, and set core.hooksPath");
  parser.flag("--repair", options.repair,
              "Reinstall hooks that another tool has replaced; the hooks do this themselves");
  parser
      .option("--agent", options.agents, "NAME,...",
              "Also install a hook for these coding agents: claude, cursor, codex, gemini or copilot")
      .comma_separated();
}

}  // namespace gatehouse::cli
