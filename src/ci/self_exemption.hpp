#pragma once

#include "ci/target.hpp"
#include "engine/rule.hpp"

namespace gatehouse::ci {

/// What the change's edits to config files, ignore files and scripts mean for the checks in `report`. A check
/// whose config is edited runs again with the old one, and what only that run refuses is
/// `policy/self-exempt`.
std::vector<Finding> judge_edited_inputs(const Target& target, const Policy& policy, const Report& report,
                                         const Context& context);

}  // namespace gatehouse::ci
