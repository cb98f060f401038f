#pragma once

#include <span>

#include "engine/rule.hpp"

namespace gatehouse {

/// Why builds and gates are left out after the results so far; empty if they are not.
std::string reason_not_to_build(const Report& report, const Change& change, const Context& context);

/// Runs those of `rules` that the policy has on and that apply to the change.
Report run_rules(const Change& change, const Policy& policy, std::span<const Rule> rules, Context context);

}  // namespace gatehouse
