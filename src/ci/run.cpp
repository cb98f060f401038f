#include "ci/run.hpp"

#include "checks/registry.hpp"
#include "ci/policy_changes.hpp"
#include "ci/self_exemption.hpp"
#include "ci/waivers.hpp"
#include "engine/baseline.hpp"
#include "engine/redaction.hpp"
#include "gates/runner.hpp"
#include "policy/remote_file.hpp"
#include "settings/size.hpp"
#include "settings/stack.hpp"

namespace gatehouse::ci {
namespace {

/// A change without code has no findings of its own. Its baseline must count, or none could be added or
/// repaired.
bool may_use_own_baseline(const Target& target) try {
  const Change& change = target.change;
  if (!target.merge_base || target.merge_base != target.policy_merge_base ||
      std::ranges::count(*change.files, baseline_file_name, &git::Entry::path) == 0 ||
      !changes_only_policy(target)) {
    return false;
  }
  Baseline::in_commit(*change.repository, *change.head);
  return true;
} catch (const UsageError&) {
  return false;
}

/// The result named `policy`.
Result policy_result(const Run& run, const Report& report, const Context& context) {
  Result result{.rule = "policy"};
  std::vector<Finding>& findings = result.findings;
  findings = check_policy_changes(run.target, run.policy);
  append(findings, check_self_exemption(run.target, run.policy, report, context));
  append(findings, list_new_waivers(run.target.change, run.policy));
  // Where --only divides the work among jobs, each must refuse a broken policy, but need not repeat the
  // notes.
  std::erase_if(findings, [&context](const Finding& finding) {
    return !context.only.empty() && finding.level != Level::error;
  });
  if (!run.repaired_error.empty()) {
    findings.push_back(
        {.code = "policy/mended",
         .message = "this change repairs the base's policy, so it is checked against `recommended`: " +
                    run.repaired_error,
         .level = Level::warn});
  }
  if (auto finding = explain_newer_gate(run.target, run.policy, report)) {
    findings.push_back(std::move(*finding));
  }
  result.update_status(Level::error);
  redact(result);
  return result;
}

}  // namespace

Run::Run(Target resolved_target, std::optional<Policy> given_policy) : target(std::move(resolved_target)) {
  try {
    policy =
        given_policy ? std::move(*given_policy) : policy_at(*target.change.repository, target.policy_commit);
  } catch (const UsageError& error) {
    if (!changes_only_policy(target)) {
      throw UsageError(
          concat(error.what(),
                 target.merge_base ? "; a pull request that changes only the policy can repair it" : ""));
    }
    policy = parse_policy("", std::string(default_pack), {});
    repaired_error = error.what();
  } catch (const PolicyUnavailable& error) {
    if (!changes_only_policy(target)) {
      throw;
    }
    policy = parse_policy("", std::string(default_pack), {});
    repaired_error = error.what();
  }
  policy.baseline_commits = may_use_own_baseline(target) ? git::Oids{*target.change.head} : git::Oids{};
  // An entry that the base has since removed still accepts the finding on an older branch.
  add_missing(policy.baseline_commits,
              {target.policy_commit, target.policy_merge_base.value_or(target.policy_commit)});
  // Only a pull request has a parent in a stack, and a label or a description that can exempt it from `size`.
  if (!target.change.pull_request) {
    std::erase_if(policy.rules, [](const CheckPolicy& rule) { return rule.name == StackSettings::id; });
    for (CheckPolicy& rule : policy.rules) {
      rule.level = rule.name == SizeSettings::id ? std::min(rule.level, Level::warn) : rule.level;
    }
  }
}

bool Run::adds_gate(const std::string& id) const {
  const auto has_gate = [&id](const Policy& one) { return std::ranges::count(one.gates, id, &Gate::id) > 0; };
  const auto own =
      has_gate(policy) ? std::nullopt : valid_policy_at(*target.change.repository, *target.change.head);
  return own && has_gate(*own);
}

Report Run::execute(Context context) const {
  const Change& change = target.change;
  context.trigger = target.is_release ? Trigger::release : Trigger::ci;
  // A CI checkout has only one branch, even if it has all of that branch's history.
  if (policy.is_on<StackSettings>() && context.runs(StackSettings::id) &&
      (change.pull_request->number || change.repository->is_shallow())) {
    target.fetcher().fetch_all_branches();
  }
  Report report =
      run_checks(change, policy,
                 target.is_release && context.only.empty() ? std::span<const Rule>() : all_rules(), context);
  if (Result result = target.merge_base ? policy_result(*this, report, context) : Result();
      !result.findings.empty()) {
    report.results.insert(report.results.begin(), std::move(result));
  }
  if (change.kind == Change::Kind::range && change.commits.empty()) {
    report.results.push_back(
        skipped("gatehouse", note("gatehouse/no-commits",
                                  "the base already contains the head, so there are no commits to check")));
  }
  for (const std::string& id : context.only) {
    if (is_gate_id(id) && adds_gate(id)) {
      report.results.push_back(
          skipped(id, not_run("gate", "not run, because the base's policy does not have this gate yet")));
    }
  }
  return report;
}

}  // namespace gatehouse::ci
