// The rules private-keys and secrets, as far as they look at files.

#include "checks/messages/secret_messages.hpp"
#include "engine/text/scan.hpp"
#include "engine/text/text_rule.hpp"

namespace gatehouse::content {
namespace {

TextCheck inspector_for(secrets::Secret::Kind kind, const std::string& rule) {
  const std::string hint = concat(
      "take it out, and replace it if it has left this machine; for one that guards nothing, add "
      "`gatehouse: allow ",
      rule, ": <reason>` above it, or accept it with `gatehouse baseline`");
  return {.inspect =
              [kind, hint](const Text& text) {
                TextFindings faults;
                for (const secrets::Secret& secret : text.secrets()) {
                  if (secret.kind == kind) {
                    faults.push_back({.kind = "found",
                                      .message = description_of(secret),
                                      .hint = hint,
                                      .line = text.line_of(secret.place),
                                      .fingerprint_key = secret.digest});
                  }
                }
                return faults;
              },
          .finds_secrets = true};
}

}  // namespace

TextCheck private_keys(const Node& /*settings*/) {
  return inspector_for(secrets::Secret::Kind::private_key, "private-keys");
}

TextCheck tokens(const Node& /*settings*/) {
  return inspector_for(secrets::Secret::Kind::token, "secrets");
}

}  // namespace gatehouse::content

namespace gatehouse {

static Rule also_in_messages(Rule rule) {
  rule.check = [check_files = rule.check](const RuleInput& input) {
    Result result = check_files(input);
    std::ranges::move(check_secrets_in_messages(input).findings, std::back_inserter(result.findings));
    result.cached = result.cached && result.findings.empty();
    return result;
  };
  return rule;
}

Rule private_keys_rule() {
  return also_in_messages(content::untyped_text_rule("private-keys", content::private_keys));
}

Rule secrets_rule() {
  return also_in_messages(content::untyped_text_rule("secrets", content::tokens));
}

}  // namespace gatehouse
