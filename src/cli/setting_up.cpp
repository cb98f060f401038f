// The commands that set a repository up: init, install, uninstall and doctor.

#include "base/error.hpp"
#include "cli/choices.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "report/terminal.hpp"
#include "setup/agent_hooks.hpp"
#include "setup/doctor.hpp"
#include "setup/init.hpp"
#include "setup/install.hpp"

namespace gatehouse::cli {
namespace {

ExitCode say(const Strings& sentences) {
  for (const std::string& sentence : sentences) {
    print(stdout, printable(sentence) + '\n');
  }
  return ExitCode::passed;
}

}  // namespace

ExitCode init_command(const Options& options) {
  const git::Repository repository = working_repository();
  const fs::path file = repository.root() / policy_file_name;
  if ((is_present(file) || git::read_working_file(repository.root(), file.filename(), 0)) && !options.force) {
    throw UsageError(concat(policy_file_name, " exists already; edit it, or replace it with --force"));
  }
  const Context context = user_context(options.called_as);
  setup::InitialPolicy proposal = setup::initial_policy(repository, context);
  AtomicFile(file, proposal.text).commit();
  proposal.messages.push_back(
      concat("Wrote ", policy_file_name, ". Read and commit it, then run `", *context.program, " install`."));
  return say(proposal.messages);
}

ExitCode install_command(const Options& options) {
  const auto repository = git::Repository::discover();
  if (options.repairs) {
    return say(setup::repair(repository, programs_folder(options.called_as)));
  }
  std::optional<fs::path> in_tree;
  if (options.hooks_path) {
    // The "." takes a trailing slash away.
    const fs::path folder =
        (fs::weakly_canonical(fs::absolute(*options.hooks_path)) / ".").lexically_normal();
    in_tree = folder.parent_path().lexically_relative(repository.root());
  }
  say(setup::wire_agents(repository, options.agents, programs_folder(options.called_as)));
  return say(setup::install(repository, programs_folder(options.called_as), in_tree));
}

ExitCode uninstall_command(const Options& options) {
  const auto repository = git::Repository::discover();
  if (!options.agents.empty()) {
    return say(setup::wire_agents(repository, options.agents, std::nullopt));
  }
  Strings done = setup::uninstall(repository);
  // Those settings are the whole team's.
  if (const Strings wired = setup::wired_agents(repository.root()); !wired.empty()) {
    done.push_back(concat("The agents' hook stays. To remove it too, run `gatehouse uninstall --agent ",
                          join(wired, ","), "`."));
  }
  return say(done);
}

ExitCode doctor_command(const Options& options) {
  const auto repository = git::Repository::discover();
  const Policy policy = chosen_policy(options, repository.root());
  return deliver(setup::examine_machine(repository, policy, user_context(options.called_as)), options);
}

}  // namespace gatehouse::cli
