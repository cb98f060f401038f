#include "checks/messages/secret_messages.hpp"

#include "settings/private_keys.hpp"
#include "settings/secrets.hpp"

namespace gatehouse {

Result check_secrets_in_messages(const RuleInput& input, secrets::Secret::Kind kind) {
  const Change& change = input.change;
  Result result;
  // `how` is a function because working out the command may start git.
  const auto search = [&](std::string_view text, const std::optional<git::Oid>& commit, const char* part,
                          const std::function<std::string()>& how) {
    for (const secrets::Secret& secret : secrets::find_secrets(text)) {
      if (secret.kind == kind) {
        result.findings.push_back(
            {.code = input.rule.name + "/found",
             .message = secret_message(secret),
             .hint = concat("remove it", how(), ", and replace it if it has left this machine"),
             .line = line_number_in(text, secret.place),
             .commit = commit,
             .part = part,
             .is_secret = true});
      }
    }
  };
  for (const git::Commit& commit : change.outgoing_commits()) {
    search(commit.message, commit.oid, "",
           [&] { return commit.oid ? " with " + reword_hint(change, commit) : ""; });
  }
  for (const git::Tag& tag : change.tags) {
    search(tag.message, tag.oid, "", [] { return " from the tag's message with `git tag -af`"; });
  }
  if (const auto& pull = change.pull_request) {
    search(pull->title.value_or(""), {}, "title", [] { return ""; });
    search(pull->description.value_or(""), {}, "description", [] { return ""; });
  }
  return result;
}

Rule private_keys_in_messages_rule() {
  return {PrivateKeysSettings::id, Reads::messages, [](const RuleInput& input) {
            return check_secrets_in_messages(input, secrets::Secret::Kind::private_key);
          }};
}

Rule secrets_in_messages_rule() {
  return {SecretsSettings::id, Reads::messages, [](const RuleInput& input) {
            return check_secrets_in_messages(input, secrets::Secret::Kind::token);
          }};
}

}  // namespace gatehouse
