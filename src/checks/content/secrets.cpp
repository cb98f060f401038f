// The rules private-keys and secrets. messages/secret_messages.cpp has the part that checks messages.

#include "settings/secrets.hpp"

#include "checks/messages/secret_messages.hpp"
#include "engine/text/text_rule.hpp"
#include "settings/private_keys.hpp"

namespace gatehouse {
namespace {

template <typename RuleSettings, secrets::Secret::Kind kind>
TextCheck secrets_check(const RuleSettings& /*settings*/) {
  const auto find = [](const TextFile& file) {
    TextFindings findings;
    for (const secrets::Secret& secret : file.secrets()) {
      if (secret.kind == kind) {
        findings.push_back(
            {.kind = "found",
             .message = secret_message(secret),
             .hint = concat("remove it, and replace it if it has left this machine; if it is only for tests, "
                            "add `gatehouse: allow ",
                            RuleSettings::id, ": <reason>` above it, or accept it with `gatehouse baseline`"),
             .line = file.line_of(secret.place),
             .fingerprint_key = secret.digest});
      }
    }
    return findings;
  };
  return {.find = find, .finds_secrets = true};
}

template <typename RuleSettings, secrets::Secret::Kind kind>
Rule make_secrets_rule() {
  Rule rule = make_text_rule(secrets_check<RuleSettings, kind>);
  rule.check = [](const RuleInput& input) {
    Result result = text_rule_result(input);
    append(result.findings, std::move(check_secrets_in_messages(input, kind).findings));
    result.cached = result.cached && result.findings.empty();
    return result;
  };
  return rule;
}

}  // namespace

Rule private_keys_rule() {
  return make_secrets_rule<PrivateKeysSettings, secrets::Secret::Kind::private_key>();
}

Rule secrets_rule() {
  return make_secrets_rule<SecretsSettings, secrets::Secret::Kind::token>();
}

}  // namespace gatehouse
