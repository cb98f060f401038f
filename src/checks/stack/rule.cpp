#include "checks/stack/checks.hpp"
#include "checks/stack/discovery.hpp"

namespace gatehouse {
namespace {

Result no_stack() {
  return {.rule = std::string(StackSettings::id), .data = RuleData(stack::Figures())};
}

Result find_and_verify(stack::StackContext& context) {
  stack::Stack found = find_stack(context);
  // A single branch on trunk is not a stack.
  if (found.slices.size() < 2 && found.findings.empty() && !found.reference) {
    return no_stack();
  }
  // The rule `size` reports on the size itself.
  auto size_settings = context.policy.settings_for<SizeSettings>();
  size_settings.level = Level::off;
  verify(context, found, size_settings);
  if (context.request.push != nullptr || context.request.event) {
    lower_other_slices(context, found);
  }
  Result result = result_for(context, found);
  if (context.request.push != nullptr && result.findings.empty()) {
    result.tables.clear();
  }
  return result;
}

/// All refs of a push share `pulls`, so that GitHub is asked only once.
Result check_pushed_ref(const RuleInput& input, const StackSettings& settings,
                        std::shared_ptr<github::PullRequests>& pulls) {
  const Change& change = input.change;
  const PushInfo::Ref& pushed =
      *std::ranges::find(change.push->refs, change.head_name, &PushInfo::Ref::branch);
  stack::Request request{
      .revision = pushed.local_side.starts_with(git::branch_prefix) ? pushed.local_side : change.head_name,
      .pulls = pulls,
      .push = change.push.get(),
      .searches_from_trunk = false};
  if (!pulls) {
    request.open_pulls(*change.repository, settings);
    pulls = request.pulls;
  }
  stack::StackContext context(*change.repository, input.policy, request);
  Result result;
  try {
    // The first push of a repository has no trunk to build on.
    if (!context.branches.is_mainline(pushed.branch) &&
        (!context.branches.trunks().empty() || change.repository->is_shallow())) {
      result = find_and_verify(context);
    }
  } catch (const git::UnrelatedHistories&) {
    // A branch such as gh-pages is never merged into trunk, so it has no stack.
    result = {};
  }
  const std::vector<Finding> closed = pulls ? pulls_closed_by_push(context, pushed) : std::vector<Finding>();
  result.findings.insert(result.findings.begin(), closed.begin(), closed.end());
  return result;
}

Result check_branch(const RuleInput& input, const StackSettings& settings) {
  const Change& change = input.change;
  stack::Request request{.revision = change.head_name, .searches_from_trunk = false};
  request.use_actions_event(change.head_name == "HEAD" ? std::nullopt : change.head);
  request.open_pulls(*change.repository, settings);
  stack::StackContext context(*change.repository, input.policy, request);
  return find_and_verify(context);
}

}  // namespace

Rule stack_rule() {
  return {StackSettings::id, Reads::branch,
          [pulls = std::shared_ptr<github::PullRequests>()](const RuleInput& input) mutable {
            const auto settings = input.rule.parse<StackSettings>();
            return input.change.head_name.empty() ? no_stack()
                   : input.change.push            ? check_pushed_ref(input, settings, pulls)
                                                  : check_branch(input, settings);
          }};
}

}  // namespace gatehouse
