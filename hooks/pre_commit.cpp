#include <future>

#include "checks/registry.hpp"
#include "engine/changes.hpp"
#include "engine/fix.hpp"
#include "gates/runner.hpp"
#include "hooks/hooks.hpp"

namespace gatehouse::cli {
namespace {

using StagedFiles = std::vector<git::ChangedFile>;

/// Nothing before the first commit, or if there is a problem that the check itself will report.
std::optional<StagedFiles> staged_since_head(const git::Repository& repository) try {
  return changed_files(repository, {git::Oid("HEAD")}, std::nullopt);
} catch (const Blocked&) {
  return std::nullopt;
}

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
  // Nearly every commit follows HEAD alone, so that comparison runs while the repository is being discovered.
  const auto here = git::Repository::here();
  auto staged = std::async(std::launch::async, staged_since_head, here);
  const auto repository = here.located();
  repository.prepare_to_read();
  Policy policy = working_policy(repository.root());
  if (!running_agent().empty()) {
    keep_committed_limits(policy, repository);
  }
  const Context context = hook_context(arguments[0], policy, Trigger::commit);
  std::optional<StagedFiles> files = staged.get();
  const git::Oids parents = next_parents(repository);
  const Change change = files && parents.size() == 1
                            ? change_of_index(repository, parents.front(), std::move(*files))
                            : change_of_index(repository, parents);
  return report_from_hook(check_and_fix(change, policy, context), "commit");
}

}  // namespace gatehouse::cli
