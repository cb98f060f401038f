#include "ci/trial.hpp"

#include "checks/registry.hpp"
#include "ci/amendments.hpp"
#include "engine/gates.hpp"

namespace gatehouse::ci {

Trial::Trial(Docket docket, std::optional<Policy> given) : docket_(std::move(docket)) {
  try {
    policy_ = given ? std::move(*given) : policy_at(*docket_.change.repository, docket_.authority);
  } catch (const UsageError& error) {
    if (!only_mends_policy(docket_)) {
      throw UsageError(concat(
          error.what(), docket_.start ? "; a pull request that changes only the policy can mend it" : ""));
    }
    policy_ = parse_policy("", "recommended", {});
    remarks_.push_back(
        {.code = "policy/mended",
         .message = concat("this mends the policy of the base, so `recommended` applies: ", error.what()),
         .level = Level::warn});
  }
  // An entry that the base has dropped since still excuses the code of an older branch.
  policy_.baseline_commits = {docket_.authority};
  add_missing(policy_.baseline_commits, {docket_.start.value_or(docket_.authority)});
  if (docket_.kind != Docket::Kind::pull_request) {
    std::erase_if(policy_.rules, [](const CheckPolicy& rule) { return rule.name == "stack"; });
  }
  for (CheckPolicy& rule : policy_.rules) {
    // Only a pull request has the label or the reason that exempts it.
    if (rule.name == "size" && docket_.kind == Docket::Kind::landing) {
      rule.level = std::min(rule.level, Level::warn);
    }
  }
}

Strings Trial::future_gates() const try {
  Strings ids;
  for (const Gate& gate : policy_at(*docket_.change.repository, *docket_.change.head).gates) {
    if (!policy_.settings["gates"][gate.name]) {
      ids.push_back(gate.id());
    }
  }
  return ids;
} catch (const UsageError&) {
  return {};
}

Report Trial::run(Context context) const {
  const bool is_release = docket_.kind == Docket::Kind::release;
  context.occasion = is_release ? "release" : "ci";
  const auto is_chosen = [&context](const std::string& id) {
    return (context.only.empty() || includes(context.only, id)) && !includes(context.skip, id);
  };
  // A checkout for CI has one branch, even if it has all of its history.
  if (policy_.rule("stack") != nullptr && is_chosen("stack") &&
      (docket_.change.proposal->number || docket_.change.repository->is_shallow())) {
    History(*docket_.change.repository).complete_branches();
  }
  Report report = judge(docket_.change, policy_,
                        is_release && context.only.empty() ? std::span<const Rule>() : all_rules(), context);
  Result amendments = context.only.empty() ? judge_amendments(docket_, policy_) : Result{.rule = "policy"};
  amendments.findings.insert(amendments.findings.end(), remarks_.begin(), remarks_.end());
  if (auto late = note_on_late_policy(docket_, policy_, report)) {
    amendments.findings.push_back(std::move(*late));
  }
  if (!amendments.findings.empty()) {
    amendments.settle(Level::error);
    report.results.insert(report.results.begin(), std::move(amendments));
  }
  for (const std::string& id : context.only.empty() ? Strings{} : future_gates()) {
    if (includes(context.only, id)) {
      report.results.push_back(
          skipped(id, note("gate/not-run", "not run, as the policy of the base does not have it yet")));
    }
  }
  return report;
}

}  // namespace gatehouse::ci
