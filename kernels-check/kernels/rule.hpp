#pragma once

#include "engine/rule.hpp"

namespace gatehouse {

Result check_kernels(const RuleInput& input);

}  // namespace gatehouse
