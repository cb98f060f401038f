#include "checks/attribution/credit.hpp"

namespace gatehouse::attribution {

const Tool* identify(std::string_view who, bool trusts_bare_word, Tools tools, Patterns& patterns) {
  if (tools.empty()) {
    return nullptr;
  }
  const Pattern& mailbox = patterns.pattern(R"([\w.+\[\]-]+@[\w.-]+\w)");
  const std::string_view address = mailbox.find(who).value_or("");
  const std::string remainder = address.empty() ? std::string(who) : replace_all(who, address, "");
  const std::string name(
      trim(patterns.pattern(R"(<\s*>|["'`*@]|\([a-z]+://[^)]*\))").replace_all(remainder, "")));
  const bool is_robot =
      address.empty() ? trusts_bare_word : patterns.pattern("{robot-address}").matches_all_of(address);
  // A model or a version may follow the name. A surname may not.
  const std::string remarks =
      R"({tail}\]?(?:\s*[(\[<:,/+&].*|\s+(?:powered|via|in|on|with|using|for|and|-)\s.*|[^a-z\x80-\xff]*))";

  for (const Tool* tool : tools) {
    const auto is = [&](const std::string& expression, std::string_view text) {
      return patterns.pattern(expression, tool).matches_all_of(text);
    };
    if (is(R"({address}|(?:\d+\+)?{bot}\[bot\]@users\.noreply\.github\.com)", address) ||
        is(concat(R"({bot}\[bot\]|\W*(?:{vendor})?(?:{name}|{alias}|{word}[\s-]+{product}\b))", remarks),
           name) ||
        (is_robot && is(concat(R"(\W*(?:{vendor})?{word})", remarks), name)) ||
        (is_robot && is(R"((?:.*[\s(\[:,/])?(?:{name}|{alias}){tail}(?:[\s)\]:,/].*|\.?))", name))) {
      return tool;
    }
  }
  return nullptr;
}

const Tool* credited_by(const Trailer& trailer, Tools tools, Patterns& patterns) {
  if (tools.empty()) {
    return nullptr;
  }
  if (patterns.pattern("{credit-key}").matches_all_of(trailer.key)) {
    const bool claims_authorship = patterns.pattern("{authorship-key}").matches_all_of(trailer.key);
    if (const Tool* tool = identify(trailer.value, claims_authorship, tools, patterns)) {
      return tool;
    }
  }
  // In a subject or a list, "claude-session: fix x" names the part of the code that changed.
  if (trailer.begin == 0 || !trailer.bare || patterns.pattern("{denial}").matches_all_of(trailer.value)) {
    return nullptr;
  }
  // Prose such as "Agent session: closed on exit" is no trailer, but "AI assisted: yes" is one.
  if (!trailer.one_word && !trailer.key.starts_with("ai-")) {
    return nullptr;
  }
  const auto owner = std::ranges::find_if(tools, [&](const Tool* tool) {
    return patterns.pattern("{own-key}", tool).matches_all_of(trailer.key);
  });
  return owner != tools.end() ? *owner : nullptr;
}

}  // namespace gatehouse::attribution
