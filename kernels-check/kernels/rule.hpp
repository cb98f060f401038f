#pragma once

#include "engine/rule.hpp"

namespace gatehouse {

Result check_kernels(const RuleInput& input);
Rule kernels_rule();

}  // namespace gatehouse
