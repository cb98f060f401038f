#include <future>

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

struct Call {
  std::string remote;
  std::string url;
  /// A line for each ref, as git gives them.
  std::string refs;
};

/// The newest commit that the remote surely has under `name`. PRE_COMMIT_FROM_REF is set for a new branch
/// too, and a remote-tracking branch may be out of date, so both have to hold it.
std::optional<git::Oid> published_tip(const std::string& remote, std::string_view name) {
  const auto repository = git::Repository::here();
  const auto tips =
      repository.find_commits({replace_all(name, git::branch_prefix, concat("refs/remotes/", remote, '/')),
                               std::string(variable("PRE_COMMIT_FROM_REF"))});
  return name.starts_with(git::branch_prefix) && tips[0] && tips[1]
             ? merge_base(repository, *tips[0], *tips[1])
             : std::nullopt;
}

Call read_call(const Strings& arguments) {
  if (arguments.size() == 3) {
    return {arguments[1], arguments[2], read_standard_input()};
  }
  // pre-commit and prek keep git's arguments and input, and tell of one ref in variables.
  const std::string remote(variable("PRE_COMMIT_REMOTE_NAME"));
  const std::string_view local_side = variable("PRE_COMMIT_LOCAL_BRANCH");
  const std::string_view name = variable("PRE_COMMIT_REMOTE_BRANCH");
  const std::string_view commit = variable("PRE_COMMIT_TO_REF");
  if (arguments.size() != 1 || local_side.empty() || name.empty()) {
    throw UsageError(
        "this hook takes a remote's name and URL from git; to judge a branch yourself, use `gatehouse "
        "check`");
  }
  return {remote, std::string(variable("PRE_COMMIT_REMOTE_URL")),
          concat(local_side, ' ', commit.empty() ? local_side : commit, ' ', name, ' ',
                 published_tip(remote, name).value_or(git::Oid("0")).hex)};
}

ExitCode pre_push(const Strings& arguments) {
  const Call call = read_call(arguments);
  if (const auto refusal = refusal_of_agent(Deed::push)) {
    return conclude_hook(*refusal, "push");
  }
  // Looking the refs up needs nothing but git, so it does not wait for the rest to be known.
  auto discovery = std::async(std::launch::async, git::Repository::discover);
  auto repository = git::Repository::here();
  Push push(repository, call.remote, call.refs);
  repository = discovery.get();
  Status worst = Status::pass;
  for (const PushedRef& ref : push.refs()) {
    auto [change, policy] = push.examine(ref);
    const Context context = hook_context(arguments[0], policy, "push");
    if (change.bases.empty() && is_worth_asking(change, policy, context) && push.consult_remote(call.url)) {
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
