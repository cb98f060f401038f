#include "checks/registry.hpp"
#include "cli/hook.hpp"
#include "engine/changes.hpp"
#include "engine/fix.hpp"
#include "gates/runner.hpp"

namespace gatehouse {
namespace {

Report check_and_fix(const git::Repository& repository, const Policy& policy, const Context& context) {
  const Change change = change_of_index(repository);
  Report report = run_checks(change, policy, all_rules(), context);
  if (policy.fix != FixMode::on_commit || report.status() < Status::warn) {
    return report;
  }
  Context fixing = context;
  fixing.only_fixes = true;
  const FixOutcome outcome = fix_index(repository, change.bases, policy, all_rules(), fixing);
  if (outcome.has_changed_files) {
    report = run_checks(change_of_index(repository), policy, all_rules(), context);
  }
  if (Result summary = summary_of_fixes(outcome.report); !summary.findings.empty()) {
    report.results.insert(report.results.begin(), std::move(summary));
  }
  return report;
}

}  // namespace
}  // namespace gatehouse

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
    return cli::report_from_hook(check_and_fix(repository, policy, context), "commit");
  });
}
