#include "checks/registry.hpp"
#include "cli/hook.hpp"
#include "engine/changes.hpp"
#include "gates/runner.hpp"

int main(int argc, char** argv) {
  using namespace gatehouse;
  return cli::run_hook(argc, argv, [](const Strings& arguments) {
    if (const auto refusal = cli::check_agent_limits(AgentAction::commit)) {
      return cli::report_from_hook(*refusal, "commit");
    }
    const auto repository = git::Repository::discover();
    Policy policy = working_policy(repository.root());
    if (!running_agent().empty()) {
      keep_committed_limits(policy, repository);
    }
    const Context context = cli::hook_context(arguments[0], policy, Trigger::commit);
    return cli::report_from_hook(run_checks(change_of_index(repository), policy, all_rules(), context),
                                 "commit");
  });
}
