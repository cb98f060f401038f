#pragma once

#include "checks/stack/survey.hpp"
#include "engine/rule.hpp"

namespace gatehouse::stack {

/// Runs `rules` and the gates on each open slice from the bottom up, and stops at the first that does not
/// pass. Returns the results of that one, or else of the top.
std::vector<Result> build_slices(const Survey& survey, Stack& stack, std::span<const Rule> rules,
                                 const Context& context);

}  // namespace gatehouse::stack
