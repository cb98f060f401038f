#include "checks/registry.hpp"
#include "cli/agent_guard.hpp"
#include "cli/hook.hpp"
#include "engine/changes.hpp"
#include "gates/runner.hpp"
#include "policy/agent.hpp"

int main(int argc, char** argv) {
  using namespace gatehouse;
  return cli::run_hook(argc, argv, [](const Strings& arguments) {
    if (const auto refusal = cli::refusal_of_agent(cli::Deed::commit)) {
      return cli::conclude_hook(*refusal, "commit");
    }
    const auto repository = git::Repository::discover();
    Policy policy = working_policy(repository.root());
    if (!running_agent().empty()) {
      keep_committed_limits(policy, repository);
    }
    const Context context = cli::hook_context(arguments[0], policy, Trigger::commit);
    return cli::conclude_hook(run_checks(change_of_index(repository), policy, all_rules(), context),
                              "commit");
  });
}
