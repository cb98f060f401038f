#pragma once

#include "engine/rule.hpp"

namespace gatehouse {

/// Runs the rules and then, in a snapshot, the gates that are due and have not passed on the same content.
Report judge(const Change& change, const Policy& policy, std::span<const Rule> rules, const Context& context);

}  // namespace gatehouse
