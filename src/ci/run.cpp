#include "ci/run.hpp"

#include "checks/registry.hpp"
#include "ci/policy_changes.hpp"
#include "ci/self_exemption.hpp"
#include "ci/waivers.hpp"
#include "engine/baseline.hpp"
#include "engine/redaction.hpp"
#include "gates/runner.hpp"

namespace gatehouse::ci {

namespace {

bool only_accepts_old_findings(const Target& target) try {
  const Change& change = target.change;
  if (!target.start || target.start != target.last_merged ||
      std::ranges::find(*change.files, baseline_file_name, &git::Entry::path) == change.files->end() ||
      !only_amends(target)) {
    return false;
  }
  Baseline::in_commit(*change.repository, *change.head);
  return true;
} catch (const UsageError&) {
  return false;
}

git::Oids baseline_commits_of(const Target& target) {
  // A change without code has no fault of its own, and could otherwise never bring a baseline in or mend one.
  git::Oids commits = only_accepts_old_findings(target) ? git::Oids{*target.change.head} : git::Oids{};
  add_missing(commits, {target.authority});
  // An entry that the base has dropped since still excuses the code of an older branch.
  add_missing(commits, {target.last_merged.value_or(target.authority)});
  return commits;
}

}  // namespace

Run::Run(Target target, std::optional<Policy> given) : target_(std::move(target)) {
  try {
    policy_ = given ? std::move(*given) : policy_at(*target_.change.repository, target_.authority);
  } catch (const UsageError& error) {
    if (!only_amends(target_)) {
      throw UsageError(concat(
          error.what(), target_.start ? "; a pull request that changes only the policy can mend it" : ""));
    }
    policy_ = parse_policy("", std::string(default_pack), {});
    remarks_.push_back(
        {.code = "policy/mended",
         .message = concat("this mends the policy of the base, so `recommended` applies: ", error.what()),
         .level = Level::warn});
  }
  policy_.baseline_commits = baseline_commits_of(target_);
  if (target_.kind != Target::Kind::pull_request) {
    std::erase_if(policy_.rules, [](const CheckPolicy& rule) { return rule.name == "stack"; });
  }
  for (CheckPolicy& rule : policy_.rules) {
    // Only a pull request has the label or the reason that exempts it.
    if (rule.name == "size" && target_.kind != Target::Kind::pull_request) {
      rule.level = std::min(rule.level, Level::warn);
    }
  }
}

Strings Run::future_gates() const try {
  Strings ids;
  for (const Gate& gate : policy_at(*target_.change.repository, *target_.change.head).gates) {
    if (!policy_.yaml["gates"][gate.name]) {
      ids.push_back(gate.id());
    }
  }
  return ids;
} catch (const UsageError&) {
  return {};
}

Report Run::run(Context context) const {
  const bool is_release = target_.kind == Target::Kind::release;
  context.trigger = is_release ? Trigger::release : Trigger::ci;
  // A checkout for CI has one branch, even if it has all of its history.
  if (policy_.rule("stack") != nullptr && context.runs("stack") &&
      (target_.change.pull_request->number || target_.change.repository->is_shallow())) {
    target_.history().complete_branches();
  }
  Report report =
      run_checks(target_.change, policy_,
                 is_release && context.only.empty() ? std::span<const Rule>() : all_rules(), context);
  Result amendments = judge_amendments(target_, policy_);
  if (target_.start) {
    std::ranges::move(judge_edited_inputs(target_, policy_, report, context),
                      std::back_inserter(amendments.findings));
    std::ranges::move(list_new_waivers(target_.change, policy_), std::back_inserter(amendments.findings));
  }
  // Of several jobs none may let a broken policy in, but not each need repeat the rest.
  std::erase_if(amendments.findings, [&context](const Finding& finding) {
    return !context.only.empty() && finding.level != Level::error;
  });
  amendments.findings.insert(amendments.findings.end(), remarks_.begin(), remarks_.end());
  if (auto late = note_on_late_policy(target_, policy_, report)) {
    amendments.findings.push_back(std::move(*late));
  }
  if (!amendments.findings.empty()) {
    amendments.update_status(Level::error);
    redact(amendments);
    report.results.insert(report.results.begin(), std::move(amendments));
  }
  if (target_.change.kind == Change::Kind::range && target_.change.commits.empty()) {
    report.results.push_back(skipped(
        "gatehouse",
        note("gatehouse/no-commits", "the base already has the head, so there is no commit to judge")));
  }
  for (const std::string& id : context.only.empty() ? Strings{} : future_gates()) {
    if (includes(context.only, id)) {
      report.results.push_back(
          skipped(id, not_run("gate", "not run, as the policy of the base does not have it yet")));
    }
  }
  return report;
}

}  // namespace gatehouse::ci
