#include "checks/registry.hpp"
#include "engine/changes.hpp"
#include "engine/fix.hpp"
#include "engine/staged_change.hpp"
#include "gates/runner.hpp"
#include "hooks/hooks.hpp"

namespace gatehouse::cli {
namespace {

Report check_and_fix(const Change& change, const Policy& policy, const Context& context) {
  const git::Repository& repository = *change.repository;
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

ExitCode pre_commit_hook(const Strings& arguments) {
  if (const auto refusal = check_agent_limits(AgentAction::commit)) {
    return report_from_hook(*refusal, "commit");
  }
  // git starts while everything that does not need it is being done.
  const auto here = git::Repository::here();
  here.prepare_to_read();
  const Lazy<git::Repository> repository([&here] { return here.located_for_hook(); });
  Policy policy = working_policy(git::work_tree_of_hook());
  if (!running_agent().empty()) {
    keep_committed_limits(policy, *repository);
  }
  const Context context = hook_context(arguments[0], policy, Trigger::commit);
  const ResultCache cache = context.results();
  const std::optional<Digest> index_hash = hash_of_index();
  const Change change = staged_change(*repository, index_hash, cache);
  return report_from_hook(check_and_fix(change, policy, context), "commit");
}

}  // namespace gatehouse::cli
