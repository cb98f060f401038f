#pragma once

#include "engine/rule.hpp"

namespace gatehouse {

Rule kernels_rule();

}  // namespace gatehouse
