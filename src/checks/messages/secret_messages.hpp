#pragma once

#include "engine/rule.hpp"
#include "secrets/secret.hpp"

namespace gatehouse {

/// The message of a finding. It never quotes the secret.
inline std::string secret_message(const secrets::Secret& secret) {
  return concat("this is ", secret.name, secret.is_in_base64 ? ", in base64" : "");
}

/// Searches commit messages, tag messages, and the title and description of a pull request.
Result check_secrets_in_messages(const RuleInput& input, secrets::Secret::Kind kind);

}  // namespace gatehouse
