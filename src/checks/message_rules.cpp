#include "checks/registry.hpp"

namespace gatehouse {

std::span<const Rule> message_rules() {
  static constexpr Rule rules[] = {
      {"attribution", Rule::Reads::messages, check_attribution},
      {"signoff", Rule::Reads::messages, check_signoff},
      {"signature", Rule::Reads::finished_commits, check_signature},
      {"subject", Rule::Reads::messages, check_subject},
      {"banned-terms", Rule::Reads::messages, check_banned_terms},
      {"private-keys", Rule::Reads::messages, check_secrets_in_messages},
      {"secrets", Rule::Reads::messages, check_secrets_in_messages},
  };
  return rules;
}

}  // namespace gatehouse
