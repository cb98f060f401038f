#pragma once

#include "engine/rule.hpp"

namespace gatehouse::ci {

/// For the reviewer: each place where the change's own text tells a check of `policy` to look away.
std::vector<Finding> list_new_waivers(const Change& change, const Policy& policy);

}  // namespace gatehouse::ci
