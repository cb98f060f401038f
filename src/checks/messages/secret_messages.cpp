// The rules private-keys and secrets, as far as they look at messages.

#include "checks/messages/secret_messages.hpp"

#include "engine/rule.hpp"

namespace gatehouse {

std::string description_of(const secrets::Secret& secret) {
  return concat("this is ", secret.name, secret.is_in_base64 ? ", in base64" : "");
}

Result check_secrets_in_messages(const RuleInput& input) {
  const std::string& rule = input.rule.name;
  const auto kind = rule == "secrets" ? secrets::Secret::Kind::token : secrets::Secret::Kind::private_key;
  const Change& change = input.change;
  Result result;
  const auto look_at = [&](std::string_view text, Finding place, const std::function<std::string()>& how) {
    for (const secrets::Secret& secret : secrets::find_secrets(text)) {
      if (secret.kind == kind) {
        place.code = rule + "/found";
        place.message = description_of(secret);
        place.hint = concat("take it out", how(), ", and replace it if it has left this machine");
        place.line = line_number_in(text, secret.place);
        place.is_secret = true;
        result.findings.push_back(place);
      }
    }
  };
  for (const git::Commit& commit : change.outgoing_commits()) {
    look_at(commit.message, {.code = "", .message = "", .commit = commit.oid},
            [&] { return commit.oid ? " with " + reword_hint(change, commit) : ""; });
  }
  for (const git::Tag& tag : change.tags) {
    look_at(tag.message, {.code = "", .message = "", .commit = tag.oid},
            [] { return " of the tag's message with `git tag -af`"; });
  }
  if (change.pull_request) {
    const auto edit = [] { return ""; };
    look_at(change.pull_request->title.value_or(""), {.code = "", .message = "", .part = "title"}, edit);
    look_at(change.pull_request->description.value_or(""), {.code = "", .message = "", .part = "description"},
            edit);
  }
  return result;
}

Rule private_keys_in_messages_rule() {
  return {"private-keys", Reads::messages, check_secrets_in_messages};
}

Rule secrets_in_messages_rule() {
  return {"secrets", Reads::messages, check_secrets_in_messages};
}

}  // namespace gatehouse
