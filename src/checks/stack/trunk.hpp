#pragma once

#include "checks/stack/survey.hpp"

namespace gatehouse::stack {

/// What the stack of `branch` goes into. From now on, the survey's graph leaves its commits out.
Trunk choose_trunk(Survey& survey, const std::string& branch);

}  // namespace gatehouse::stack
