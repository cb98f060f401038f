#pragma once

// Pull requests that belong to a series though no base leads to them: they have landed, or their base is
// wrong.

#include "checks/stack/survey.hpp"
#include "git/branches.hpp"

namespace gatehouse::stack {

/// Puts those into `names` that GitHub's stack lists, or that the titles and descriptions show to belong.
void add_rest_of_series(Survey& survey, Strings& names);

/// The bottom of the one stack in a file; null if it has none. Throws UsageError if it has several.
const github::PullRequest* only_stack_in(const github::PullRequests& file, const git::Branches& branches);

}  // namespace gatehouse::stack
