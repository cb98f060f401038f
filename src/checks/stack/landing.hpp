#pragma once

#include "checks/stack/survey.hpp"

namespace gatehouse::stack {

/// Gives each slice its state: from trunk's commits, and from its pull request if it has one.
void settle_states(Survey& survey, Stack& stack);

}  // namespace gatehouse::stack
