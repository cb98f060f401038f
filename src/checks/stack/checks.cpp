#include "checks/stack/checks.hpp"

#include "checks/stack/descriptions.hpp"
#include "checks/stack/titles.hpp"

namespace gatehouse::stack {
namespace {

void note_missing_data(const StackContext& context, Stack& stack) {
  if (const std::string& file = context.settings.pull_requests; !context.request.pulls && !file.empty()) {
    stack.findings.push_back(note(
        "stack/not-checked", concat("there is no file ", file, ", so the pull requests were not checked"),
        "write it with `gh pr list --json`, or set `network: true`"));
  }
  const auto any_lacks = [&stack](std::optional<std::string> github::PullRequest::*field) {
    return std::ranges::any_of(
        stack.slices, [field](const Slice& slice) { return slice.has_open_pull() && !(slice.pull->*field); });
  };
  Strings fields{any_lacks(&github::PullRequest::title) ? "title" : "",
                 any_lacks(&github::PullRequest::body) ? "body" : "",
                 stack.reference && stack.reference->pull != nullptr && !stack.reference->pull->is_draft
                     ? "isDraft"
                     : ""};
  std::erase(fields, "");
  if (!fields.empty()) {
    stack.findings.push_back(note(
        "stack/not-checked",
        concat("the pull requests come without ", join(fields, " and "), ", so that could not be checked"),
        concat("add `", join(fields, ","), "` to `gh pr list --json`")));
  }
}

void lower_to_warnings(Slice& slice) {
  for (Finding& finding : slice.findings) {
    finding.level = std::min(finding.level, Level::warn);
    finding.blocks = false;
  }
}

}  // namespace

void verify(StackContext& context, Stack& stack, const SizeSettings& size_settings) {
  find_own_commits(context, stack);
  find_states(context, stack);
  for (const auto check : {check_ancestry, check_merge_order}) {
    for (size_t i = 0; i < stack.slices.size(); ++i) {
      check({context, stack, i});
    }
  }
  check_titles(context, stack);
  check_descriptions(context, stack);
  if (stack.reference) {
    check_reference(context, stack);
  }
  check_contents(context, stack, size_settings);
  note_missing_data(context, stack);
  for (Slice& slice : stack.slices) {
    std::erase_if(slice.findings, [](const Finding& finding) { return finding.level == Level::off; });
  }
}

void lower_other_slices(const StackContext& context, Stack& stack) {
  const auto checked = stack.position_of(stack.checked_branch);
  const PushInfo* push = context.request.push;
  for (size_t i = 0; i < stack.slices.size(); ++i) {
    Slice& slice = stack.slices[i];
    if (push != nullptr && i != checked) {
      // Another ref of the same push gets a report of its own.
      const bool is_pushed = push->find(slice.branch, context.branches) != nullptr;
      std::erase_if(slice.findings, [is_pushed](const Finding& finding) {
        return is_pushed || finding.level < Level::error;
      });
    }
    if (i != checked && (push != nullptr || !checked || i > *checked)) {
      lower_to_warnings(slice);
    }
    for (SliceFinding& finding : slice.findings) {
      if (push != nullptr && finding.is_fixed_on_github) {
        finding.level = std::min(finding.level, Level::warn);
        finding.hint.insert(0, "after the push, ");
      }
    }
  }
  if (stack.reference && (push != nullptr || stack.reference->branch != stack.checked_branch)) {
    lower_to_warnings(*stack.reference);
  }
}

}  // namespace gatehouse::stack
