#pragma once

#include "checks/stack/survey.hpp"

namespace gatehouse::stack {

/// The slices with their tips and pull requests; none if the request names trunk. Throws UsageError for a
/// name or number that stands for nothing.
Stack find_stack(Survey& survey);

}  // namespace gatehouse::stack
