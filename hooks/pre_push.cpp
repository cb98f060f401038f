#include "base/error.hpp"
#include "checks/registry.hpp"
#include "cli/agent_guard.hpp"
#include "cli/hook.hpp"
#include "engine/gates.hpp"
#include "engine/push.hpp"

namespace gatehouse::cli {
namespace {

/// With no remote-tracking branches, as in a bare clone, all history looks new. Only a refusal for that, or a
/// build of every kernel, is worth a second connection.
bool is_worth_asking(const Change& change, const Policy& policy, const Context& context) {
  return policy.rule("kernels") != nullptr || run_rules(change, policy, all_rules(), context).refuses();
}

ExitCode pre_push(const Strings& arguments) {
  if (arguments.size() != 3) {
    throw UsageError(
        "this hook takes a remote's name and URL from git; to judge a branch yourself, use `gatehouse "
        "check`");
  }
  if (const auto refusal = refusal_of_agent(Deed::push)) {
    return conclude_hook(*refusal, "push");
  }
  const auto repository = git::Repository::discover();
  Push push(repository, arguments[1], read_standard_input());
  Status worst = Status::pass;
  for (const PushedRef& ref : push.refs()) {
    auto [change, policy] = push.examine(ref);
    const Context context = hook_context(arguments[0], policy, "push");
    if (change.bases.empty() && is_worth_asking(change, policy, context) &&
        push.consult_remote(arguments[2])) {
      change = push.examine(ref).first;
    }
    const Report report = judge(change, policy, all_rules(), context);
    conclude_hook(report, "push to " + ref.name);
    worst = std::max(worst, report.status());
  }
  return exit_code_for(worst);
}

}  // namespace
}  // namespace gatehouse::cli

int main(int argc, char** argv) {
  return gatehouse::cli::run_main(argc, argv, gatehouse::cli::pre_push);
}
