#pragma once

#include "checks/stack/survey.hpp"

namespace gatehouse::stack {

/// The findings, the figures and the picture of a stack, not yet settled.
Result result_for(Survey& survey, const Stack& stack);

}  // namespace gatehouse::stack
