#include "checks/registry.hpp"
#include "cli/hook.hpp"
#include "engine/gates.hpp"

int main(int argc, char** argv) {
  using namespace gatehouse;
  return cli::run_main(argc, argv, [](const Strings& arguments) {
    const auto repository = git::Repository::discover();
    const Policy policy = working_policy(repository.root());
    const Context context = cli::hook_context(arguments[0], policy, "commit");
    return cli::conclude_hook(judge(Change::of_index(repository), policy, all_rules(), context), "commit");
  });
}
