#pragma once

#include "checks/stack/survey.hpp"

namespace gatehouse::stack {

/// Where `tip` left trunk. Throws Blocked if a shallow clone hides that.
git::Oid fork_of(Survey& survey, const Trunk& trunk, const git::Oid& tip);

/// Tells each slice's own commits from those that it has of lower slices, old versions and copies included.
void find_own_commits(Survey& survey, Stack& stack);

}  // namespace gatehouse::stack
