#pragma once

// Finds the slices of a stack. find_stack() is the entry point, and the other functions are its steps.

#include "checks/stack/context.hpp"

namespace gatehouse::stack {

/// The slices with their tips and pull requests; none if the request names trunk. Throws UsageError for an
/// unknown branch or pull request.
Stack find_stack(StackContext& context);

/// The branch that the stack of `branch` goes into. It also starts the context's graph.
Trunk choose_trunk(StackContext& context, const std::string& branch);

/// Inserts the pull requests that no base leads to, because they have landed or their base is wrong. They are
/// found through GitHub's stacks API, the titles and the descriptions.
void add_rest_of_series(StackContext& context, Strings& names);
/// The pull requests of a file by the position in their titles. Empty unless they make exactly one series.
std::map<uint32_t, const github::PullRequest*> numbered_series(const github::PullRequests& file);
/// The bottom of the only stack in a file; null if there is none. Throws UsageError if there are several.
const github::PullRequest* only_stack_in(const github::PullRequests& file, const git::Branches& branches);

/// Whether its title or description shows that a pull request is a reference, whatever commits it has.
bool looks_like_reference(const github::PullRequest& pull);
/// The reference that the request names, or else the one that the descriptions point to.
std::optional<Slice> find_reference(StackContext& context, const Stack& stack);
/// If `branch` is the reference of a stack, a slice of that stack; otherwise null.
const github::PullRequest* slice_of_reference(StackContext& context, const std::string& branch);

}  // namespace gatehouse::stack
