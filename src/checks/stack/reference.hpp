#pragma once

// The reference: a draft pull request that holds the whole change, for those who want to see or try it.

#include "checks/stack/survey.hpp"

namespace gatehouse::stack {

/// Whether it is no slice by its own words, whatever commits it holds.
bool calls_itself_reference(const github::PullRequest& pull);

/// The one that was asked for, or else the one that the descriptions show.
std::optional<Slice> find_reference(Survey& survey, const Stack& stack);
/// A slice of the stack whose reference `branch` is; null if it is none.
const github::PullRequest* slice_referred_to(Survey& survey, const std::string& branch);

void check_reference(Survey& survey, Stack& stack);

}  // namespace gatehouse::stack
