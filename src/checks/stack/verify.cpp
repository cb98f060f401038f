#include "checks/stack/verify.hpp"

#include "checks/stack/contents.hpp"
#include "checks/stack/descriptions.hpp"
#include "checks/stack/landing.hpp"
#include "checks/stack/merging.hpp"
#include "checks/stack/own_commits.hpp"
#include "checks/stack/reference.hpp"
#include "checks/stack/shape.hpp"
#include "checks/stack/titles.hpp"

namespace gatehouse::stack {
namespace {

void mention_missing_file(const Survey& survey, Stack& stack, const std::string& name) {
  if (survey.request.pulls == nullptr && !name.empty()) {
    stack.findings.push_back(note("stack/not-checked",
                                  concat("there is no file ", name, ", so the pull requests went unchecked"),
                                  "write it with `gh pr list --json`, or set `network: true`"));
  }
}

void mention_missing_fields(Stack& stack) {
  Strings fields;
  for (const Slice& slice : stack.slices) {
    add_missing(fields, slice.has_open_pull() && !slice.pull->title ? Strings{"title"} : Strings{});
    add_missing(fields, slice.has_open_pull() && !slice.pull->body ? Strings{"body"} : Strings{});
  }
  add_missing(fields, stack.reference && stack.reference->pull != nullptr && !stack.reference->pull->is_draft
                          ? Strings{"isDraft"}
                          : Strings{});
  if (!fields.empty()) {
    stack.findings.push_back(
        note("stack/not-checked",
             concat("the pull requests come without ", join(fields, " and "), ", which went unchecked"),
             concat("add `", join(fields, ","), "` to `gh pr list --json`")));
  }
}

/// Such a fault must not stop a push, as after a reordering it can be mended only once the push is done.
bool is_mended_on_github(const Finding& finding) {
  return std::ranges::any_of(
      Views{"stack/wrong-base", "stack/title-", "stack/description-", "stack/reference-"},
      [&finding](std::string_view start) { return finding.code.starts_with(start); });
}

void lower_to_warnings(Slice& slice) {
  for (Finding& finding : slice.findings) {
    finding.level = std::min(finding.level, Level::warn);
    finding.blocks = false;
  }
}

}  // namespace

void verify(Survey& survey, Stack& stack, const CheckPolicy& rule, const CheckPolicy& size_rule) {
  find_own_commits(survey, stack);
  settle_states(survey, stack);
  check_shape(survey, stack);
  const Level merge_order = level_of(rule.yaml["merge-order"]);
  check_merging(survey, stack,
                survey.request.is_in_ci
                    ? merge_order
                    : std::min(merge_order, survey.is_remote_view() ? Level::note : Level::off));
  check_titles(survey, stack, level_of(rule.yaml["titles"]));
  check_descriptions(survey, stack, level_of(rule.yaml["descriptions"]));
  if (stack.reference) {
    check_reference(survey, stack);
  }
  check_contents(survey, stack, rule, size_rule);
  mention_missing_file(survey, stack, rule.yaml["pull-requests"].text);
  mention_missing_fields(stack);
}

void weigh_for_focus(const Survey& survey, Stack& stack) {
  const auto focus = stack.position_of(stack.focus);
  const PushInfo* push = survey.request.push;
  for (size_t i = 0; i < stack.slices.size(); ++i) {
    Slice& slice = stack.slices[i];
    if (push != nullptr && i != focus) {
      // Another ref of the push has its own report.
      const bool is_pushed = push->find(slice.branch, survey.branches) != nullptr;
      std::erase_if(slice.findings, [is_pushed](const Finding& finding) {
        return is_pushed || finding.level < Level::error;
      });
    }
    if (i != focus && (push != nullptr || !focus || i > *focus)) {
      lower_to_warnings(slice);
    }
    for (Finding& finding : slice.findings) {
      if (push != nullptr && is_mended_on_github(finding)) {
        finding.level = std::min(finding.level, Level::warn);
        finding.hint.insert(0, "once the push has gone through, ");
      }
    }
  }
  if (stack.reference && (push != nullptr || stack.reference->branch != stack.focus)) {
    lower_to_warnings(*stack.reference);
  }
}

}  // namespace gatehouse::stack
