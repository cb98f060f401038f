#pragma once

#include "checks/stack/context.hpp"
#include "engine/rule.hpp"
#include "settings/size.hpp"

namespace gatehouse::stack {

/// Gives the slices their states and their findings.
void verify(StackContext& context, Stack& stack, const SizeSettings& size_settings);

/// Runs `rules` and the gates on each open slice from the bottom up, and stops at the first that does not
/// pass. Returns the results of that slice, or else those of the top one.
std::vector<Result> build_slices(const StackContext& context, Stack& stack, std::span<const Rule> rules,
                                 const Context& run_context);

/// A push or a CI run is about one slice, so this lowers the findings of the others to warnings. In CI, the
/// slices below that one still count in full.
void lower_other_slices(const StackContext& context, Stack& stack);

/// Reports the open pull requests that GitHub would close as merged when `ref` of the push arrives.
std::vector<Finding> pulls_closed_by_push(const StackContext& context, const PushInfo::Ref& ref);

/// The findings, the figures, the table and the diagram of a stack.
Result result_for(StackContext& context, const Stack& stack);

// The steps of verify(), in order.

/// Separates each slice's own commits from those of lower slices, including their old versions and copies.
void find_own_commits(StackContext& context, Stack& stack);
/// Finds out which slices have landed, from the commits of trunk and from the pull requests.
void find_states(StackContext& context, Stack& stack);

/// A slice and its surroundings, for the checks that look at one slice at a time.
struct SliceInStack {
  StackContext& context;
  Stack& stack;
  size_t position;
  Slice& slice = stack.slices[position];
  /// Null for trunk.
  const Slice* parent = stack.parent_of(position);
  const git::Graph& graph = context.graph();

  std::span<Slice> below() const { return std::span(stack.slices).first(position); }
  std::span<Slice> above() const { return std::span(stack.slices).subspan(position + 1); }
};

/// Checks that the slice has commits of its own, which follow the tip of its parent.
void check_ancestry(const SliceInStack& at);
/// The hint that rebases the slice, and those above it, on its parent. It never loses work, and never moves a
/// branch outside the stack.
std::string restack_hint(const SliceInStack& at);
void report_empty(Slice& slice, std::string_view message);
/// Checks that the slice can reach trunk in the right order: its base, and what was merged or closed.
void check_merge_order(const SliceInStack& at);
void check_reference(StackContext& context, Stack& stack);
/// Measures each open slice, and checks its size, its tests and its imports.
void check_contents(StackContext& context, Stack& stack, const SizeSettings& size_settings);

}  // namespace gatehouse::stack
