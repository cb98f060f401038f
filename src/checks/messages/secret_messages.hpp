#pragma once

#include "engine/rule.hpp"
#include "secrets/secret.hpp"

namespace gatehouse {

/// What a finding says of a secret. It never quotes it.
std::string description_of(const secrets::Secret& secret);

Result check_secrets_in_messages(const RuleInput& input);

}  // namespace gatehouse
