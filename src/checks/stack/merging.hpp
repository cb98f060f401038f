#pragma once

#include "checks/stack/survey.hpp"

namespace gatehouse::stack {

/// Whether each slice can reach trunk, and in order: the bases, and what was merged or closed. `waiting`
/// rates a slice that was asked about while one below it is open.
void check_merging(Survey& survey, Stack& stack, Level waiting);

/// The open pull requests that GitHub would close as merged once `ref` of the push arrives.
std::vector<Finding> closed_by_push(const Survey& survey, const PushInfo::Ref& ref);

}  // namespace gatehouse::stack
