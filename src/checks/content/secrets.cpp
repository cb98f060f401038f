// The rules private-keys and secrets, as far as they look at files.

#include "checks/content/inspector.hpp"
#include "checks/secret_messages.hpp"

namespace gatehouse::content {
namespace {

Inspector inspector_for(secrets::Secret::Kind kind, const std::string& rule) {
  const std::string hint = concat(
      "take it out, and replace it if it has left this machine; for one that guards nothing, add "
      "`gatehouse: allow ",
      rule, ": <reason>` above it, or accept it with `gatehouse baseline`");
  return {.inspect =
              [kind, hint](const Text& text) {
                Faults faults;
                for (const secrets::Secret& secret : text.secrets()) {
                  if (secret.kind == kind) {
                    faults.push_back({.kind = "found",
                                      .message = description_of(secret),
                                      .hint = hint,
                                      .line = text.line_of(secret.place),
                                      .essence = secret.digest});
                  }
                }
                return faults;
              },
          .finds_secrets = true};
}

}  // namespace

Inspector private_keys(const Node& /*settings*/) {
  return inspector_for(secrets::Secret::Kind::private_key, "private-keys");
}

Inspector tokens(const Node& /*settings*/) {
  return inspector_for(secrets::Secret::Kind::token, "secrets");
}

}  // namespace gatehouse::content
