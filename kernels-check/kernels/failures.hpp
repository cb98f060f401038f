#pragma once

#include "kernels/plan.hpp"

namespace gatehouse::kernels {

/// Whose fault it is that the head did not compile: the change's (an error), the machine's (a blocker) or
/// that of older code (a warning). The pair's bases must have been built.
std::vector<Finding> judge_failure(const Pair& pair, const Baselines& baselines);

}  // namespace gatehouse::kernels
