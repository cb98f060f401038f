#pragma once

#include "engine/rule.hpp"

namespace gatehouse {

/// A rule may keep what it has fetched for as long as the list lives, so the refs of a push share one list.
std::vector<Rule> all_rules();
/// The rules that read commit messages.
std::vector<Rule> message_rules();

#define RULE(name) Rule name##_rule();
#define MESSAGE_RULE RULE
#define MESSAGE_PART RULE
#include "checks/registry.def"

}  // namespace gatehouse
