#include "engine/rule.hpp"

namespace gatehouse {

Finding RuleInput::message_finding(const git::Commit& commit, std::string code, std::string message,
                                   std::string hint, size_t line) const {
  if (commit.oid) {
    hint += concat(", with ", reword_hint(change, commit));
  }
  return {.code = std::move(code),
          .message = std::move(message),
          .hint = std::move(hint),
          .line = line,
          .commit = commit.oid};
}

Finding too_large_to_check(std::string_view rule, std::string path) {
  Finding finding = blocker(concat(rule, "/too-large-to-check"), git::ObjectTooLarge(path).what());
  finding.path = std::move(path);
  return finding;
}

Result skipped_as_untrusted(const std::string& id, const Context& context) {
  Finding finding = not_run(id.substr(0, id.find(':')), "not run, as " + context.untrusted_reason);
  if (!includes(context.only, id)) {
    return skipped(id, std::move(finding));
  }
  return {.rule = id,
          .status = Status::blocked,
          .findings = {blocker(finding.code, finding.message, "run it under the event `pull_request`")}};
}

}  // namespace gatehouse
