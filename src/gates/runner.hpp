#pragma once

#include "engine/changes.hpp"
#include "engine/rule.hpp"
#include "engine/run_rules.hpp"

namespace gatehouse {

/// Runs the rules and then, in a snapshot, the gates that are due and have not passed on the same content.
Report run_checks(const Change& change, const Policy& policy, std::span<const Rule> rules,
                  const Context& context);

}  // namespace gatehouse
