#pragma once

#include "ci/target.hpp"
#include "engine/rule.hpp"

namespace gatehouse::ci {

/// Runs each check whose config the change edits a second time, with the old config. An error that only that
/// run finds is `policy/self-exempt`. Other edits to configs and to the gates' scripts are
/// `policy/input-changed`.
std::vector<Finding> check_self_exemption(const Target& target, const Policy& policy, const Report& report,
                                          const Context& context);

}  // namespace gatehouse::ci
