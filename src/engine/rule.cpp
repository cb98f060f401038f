#include "engine/rule.hpp"

#include "base/unicode.hpp"

namespace gatehouse {
namespace {

/// `names` are the ways to name one author.
bool is_listed_as_exempt(const RuleInput& input, const Strings& names) {
  const Node& own_list = input.rule.yaml["exempt-authors"];
  for (const std::string& entry : own_list ? own_list.texts() : input.policy.exempt_authors) {
    if (std::ranges::any_of(names, [&entry](const std::string& name) {
          return folded_name(entry) == folded_name(name) ||
                 (lower(entry) == "bots" && name.ends_with("[bot]"));
        })) {
      return true;
    }
  }
  return false;
}

}  // namespace

Finding RuleInput::message_finding(const git::Commit& commit, std::string code, std::string message,
                                   std::string hint, size_t line) const {
  if (is_by_github(commit) && context.trigger == Trigger::ci) {
    hint = "GitHub made this commit, so leave it as it is, and correct the message before the next merge";
  } else if (change.pull_request && is_listed_as_exempt(*this, {commit.author->name}) &&
             !has_exempt_author()) {
    hint +=
        ", or squash it into a commit of your own; `exempt-authors` does not apply, because another account "
        "opened the pull request";
  } else if (commit.oid) {
    hint += concat(", with ", reword_hint(change, commit));
  }
  return {.code = std::move(code),
          .message = std::move(message),
          .hint = std::move(hint),
          .line = line,
          .commit = commit.oid};
}

std::vector<Finding> RuleInput::squash_findings(const std::string& part, std::string_view problem,
                                                std::string hint) const {
  const SquashInfo::Use use = change.pull_request->squash.use;
  if (use == SquashInfo::Use::never) {
    return {};
  }
  Finding finding{.code = concat(rule.name, "/squash"),
                  .message = concat("a squash merge would make a commit that this rule refuses: ", problem),
                  .hint = std::move(hint),
                  .level = use == SquashInfo::Use::always ? Level::error : Level::warn};
  finding.part = part;
  return {finding};
}

bool RuleInput::has_exempt_author() const {
  return change.pull_request && is_listed_as_exempt(*this, {change.pull_request->author});
}

bool RuleInput::is_exempt(const git::Commit& commit) const try {
  const git::Identity& author = *commit.author;
  return (!change.pull_request || has_exempt_author()) &&
         is_listed_as_exempt(*this, {author.name, author.email, author.github_login()});
} catch (const git::UnknownIdentity&) {
  return false;
}

bool RuleInput::is_by_github(const git::Commit& commit) const {
  return !change.pull_request && commit.oid &&
         includes(Views{"GitHub", "GitHub Enterprise"}, commit.committer->name) &&
         commit.committer->email.starts_with("noreply@");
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
