#include "setup/install.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/resolve.hpp"
#include "setup/agent_hooks.hpp"
#include "setup/tools.hpp"

namespace gatehouse::cli {
namespace {

struct InstallOptions : CommonOptions {
  std::optional<std::string> hooks_path;
  bool repair = false;
  Strings agents;
};

/// The hooks must be installed even while the policy is broken. They then report that themselves.
std::optional<Policy> valid_working_policy(const fs::path& root) try {
  return working_policy(root);
} catch (const UsageError&) {
  return std::nullopt;
}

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
  print_lines(setup::install(repository, programs_folder(options.called_as), in_tree));
  if (auto policy = valid_working_policy(repository.root())) {
    const Context context = user_context(options.called_as);
    policy->pins = context.pins_for(*policy);
    setup::install_tools(*policy, context);
  }
  return ExitCode::passed;
}

}  // namespace

void declare_install(const Parser& program) {
  const Parser parser =
      program.command("install", "Install the git hooks in this repository, and the pinned tools");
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
