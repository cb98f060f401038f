// gatehouse prove: shows that a change's tests fail without its fix.

#include "checks/prove/proof.hpp"
#include "cli/choices.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "git/index.hpp"
#include "policy/schema.hpp"

namespace gatehouse::cli {

ExitCode prove_command(const Options& options) {
  const Node given = chosen_settings(options, policy_schema()["keys"]["rules"]["keys"]["prove"]);
  const auto repository = chosen_repository(options);
  const Policy policy = judging_policy(repository, options);
  Node settings = policy.rule_or_default("prove").yaml;
  settings.overlay(given);
  const Change change = chosen_commit(repository, policy, options);
  const git::Oid base = change.fork->value().commit;
  const prove::Reversal reversal(repository, base, *change.head, policy, settings);
  Report report{base,
                change.head,
                policy.source,
                policy.commit,
                {prove_fix(change, reversal, policy, settings, chosen_context(options, policy))}};
  Result& result = report.results.front();
  if (repository.has_work_tree() && change.head == repository.head() &&
      !edited_paths(repository, git::Since::head).empty()) {
    result.findings.push_back(note("prove/uncommitted", "edits that are not committed were left out"));
  }
  // A proof that was asked for is never skipped.
  for (Finding& finding : result.findings) {
    finding.blocks |= result.status == Status::skipped && finding.is_not_run;
  }
  result.update_status(Level::error);
  return deliver(report, options);
}

}  // namespace gatehouse::cli
