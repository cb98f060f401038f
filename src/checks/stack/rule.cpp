#include "engine/rule.hpp"
#include "checks/stack/drawing.hpp"
#include "checks/stack/find.hpp"
#include "checks/stack/merging.hpp"
#include "checks/stack/sources.hpp"
#include "checks/stack/verify.hpp"

namespace gatehouse {
namespace {

Result judge_stack(stack::Survey& survey) {
  stack::Stack found = find_stack(survey);
  // One branch on trunk is no stack.
  if (found.slices.size() < 2 && found.findings.empty() && !found.reference) {
    return {.rule = "stack", .data = RuleData(stack::Figures())};
  }
  // The rule `size` speaks for itself.
  CheckPolicy size_rule = survey.policy.rule_or_default("size");
  size_rule.level = Level::off;
  verify(survey, found, *survey.policy.rule("stack"), size_rule);
  if (survey.request.push != nullptr || survey.request.event) {
    weigh_for_focus(survey, found);
  }
  Result result = result_for(survey, found);
  if (survey.request.push != nullptr && result.findings.empty()) {
    result.tables.clear();
  }
  return result;
}

}  // namespace

Result check_stack(const RuleInput& input, std::shared_ptr<github::PullRequests>& of_push) {
  const Change& change = input.change;
  const git::Repository& repository = *change.repository;
  if (change.head_name.empty()) {
    return {.rule = "stack", .data = RuleData(stack::Figures())};
  }
  stack::Request request{.revision = change.head_name, .push = change.push.get(), .may_leave_trunk = false};
  if (!change.push) {
    stack::take_event(request, change.head_name == "HEAD" ? std::nullopt : change.head);
  }
  std::shared_ptr<github::PullRequests> own;
  std::shared_ptr<github::PullRequests>& pulls = change.push ? of_push : own;
  pulls = pulls ? pulls : stack::pull_requests_by_policy(repository, input.yaml, request);
  request.pulls = pulls.get();
  const PushInfo::Ref* pushed =
      change.push ? &*std::ranges::find(change.push->refs, change.head_name, &PushInfo::Ref::branch)
                  : nullptr;
  if (pushed != nullptr && pushed->local_side.starts_with("refs/heads/")) {
    request.revision = pushed->local_side;
  }
  stack::Survey survey(repository, input.policy, request);
  Result result{.rule = "stack"};
  try {
    // The first push of a repository has no trunk to build on.
    if (pushed == nullptr || (!survey.branches.is_mainline(pushed->branch) &&
                              (!survey.branches.trunks().empty() || repository.is_shallow()))) {
      result = judge_stack(survey);
    }
  } catch (const git::UnrelatedHistories&) {
    // A pushed branch such as gh-pages never goes into trunk.
    if (pushed == nullptr) {
      throw;
    }
  }
  if (pushed != nullptr && pulls) {
    const std::vector<Finding> closed = closed_by_push(survey, *pushed);
    result.findings.insert(result.findings.begin(), closed.begin(), closed.end());
  }
  return result;
}

Rule stack_rule() {
  return {"stack", Reads::branch,
          [of_push = std::shared_ptr<github::PullRequests>()](const RuleInput& input) mutable {
            return check_stack(input, of_push);
          }};
}

}  // namespace gatehouse
