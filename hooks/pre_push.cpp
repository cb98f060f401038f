#include "checks/registry.hpp"
#include "cli/hook.hpp"
#include "engine/gates.hpp"
#include "engine/push.hpp"

int main(int argc, char** argv) {
  using namespace gatehouse;
  return cli::run_main(argc, argv, [](const Strings& arguments) {
    const auto repository = git::Repository::discover();
    const Push push(repository, arguments.size() > 1 ? arguments[1] : "origin", read_standard_input());
    Status worst = Status::pass;
    for (const PushedRef& ref : push.refs()) {
      const auto [change, policy] = push.examine(ref);
      const Report report =
          judge(change, policy, all_rules(), cli::hook_context(arguments[0], policy, "push"));
      cli::conclude_hook(report, "push to " + ref.name);
      worst = std::max(worst, report.status());
    }
    return cli::exit_code_for(worst);
  });
}
