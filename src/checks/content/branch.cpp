#include "settings/branch.hpp"

#include <fnmatch.h>

#include "engine/rule.hpp"
#include "github/pull_request.hpp"

namespace gatehouse {
namespace {

/// Unlike a path pattern, a glob must match the whole name, so `dev` does not protect dev/ann.
bool is_protected_branch(const std::string& name, const Strings& patterns) {
  bool is_protected = false;
  for (const std::string& entry : patterns) {
    const std::string pattern = entry.substr(entry.starts_with('!') ? 1 : 0);
    if (pattern.starts_with(regex_prefix) ? Pattern(pattern.substr(regex_prefix.size())).occurs_in(name)
                                          : ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0) {
      is_protected = !entry.starts_with('!');
    }
  }
  return is_protected;
}

/// Whether the change may be on a branch that someone is working on. CI on trunk, for one, is not.
bool may_have_branch(const Change& change, const Context& context) {
  if (change.kind == Change::Kind::staged) {
    return context.trigger == Trigger::commit;
  }
  return change.kind == Change::Kind::range && (change.pull_request || context.trigger == Trigger::push);
}

/// Empty for a tag, for a detached HEAD as in a rebase, and before a branch's first commit.
std::string branch_of(const Change& change, const git::Branches& branches) {
  if (change.kind == Change::Kind::staged) {
    return branches.named_by("HEAD");
  }
  if (change.pull_request && change.pull_request->number) {
    const auto event = github::actions_event();
    return event && event->pull_request && event->pull_request->number == change.pull_request->number
               ? event->pull_request->head
               : "";
  }
  return change.push || change.head_name.empty() ? change.head_name : branches.named_by(change.head_name);
}

bool push_target_exists(const Change& change, const git::Branches& branches) {
  return change.remote->old_tip ||
         std::ranges::any_of(branches.refs(), [&change](const git::Branches::Ref& ref) {
           return ref.remote == change.push->remote && ref.branch == change.head_name;
         });
}

/// A protected branch has to be created once, and a fork or a mirror has to follow the project's.
bool is_harmless_push(const Change& change, const git::Branches& branches) {
  if (!push_target_exists(change, branches) && (change.commits.empty() || change.bases.empty())) {
    return true;
  }
  const std::string& target = change.push->remote;
  return target != "upstream" && std::ranges::any_of(branches.refs(), [&](const git::Branches::Ref& ref) {
           return ref.branch == change.head_name && ref.remote != target &&
                  is_one_of(ref.remote, "upstream origin") && ref.tip == change.head;
         });
}

std::optional<Finding> check_protected_branch(const Change& change, const git::Branches& branches,
                                              const std::string& name) {
  if (change.kind == Change::Kind::staged) {
    return Finding{.code = "branch/protected",
                   .message = concat("the branch ", name, " is protected, so it takes no direct commits"),
                   .hint = "start a branch with `git switch -c NAME`, and commit there"};
  }
  if (change.push && !is_harmless_push(change, branches)) {
    return Finding{.code = "branch/protected",
                   .message = concat("the branch ", name, " is protected, so it takes no direct pushes"),
                   .hint = "push to another branch, and open a pull request"};
  }
  return std::nullopt;
}

Finding branch_name_finding(const Change& change, const git::Branches& branches, const std::string& name,
                            const std::string& pattern) {
  // As with a commit's message, what a remote already has is refused only in a pull request.
  const bool is_published =
      change.push ? push_target_exists(change, branches) : branches.published(name) != nullptr;
  return {.code = "branch/name",
          .message = concat("the name of the branch ", name, " does not match ", pattern),
          .hint = change.pull_request ? "open the pull request from a branch whose name matches"
                                      : "rename it with `git branch -m NAME`",
          .level = is_published && !change.pull_request ? Level::warn : Level::error};
}

Result check_branch(const RuleInput& input, const BranchSettings& settings) {
  const Change& change = input.change;
  Result result{.rule = "", .status = Status::skipped};
  if (!may_have_branch(change, input.context)) {
    return result;
  }
  const git::Branches branches(*change.repository, input.policy.trunk, input.policy.long_lived,
                               change.push ? change.push->remote : "");
  const std::string name = branch_of(change, branches);
  if (name.empty()) {
    return result;
  }
  result.status = Status::pass;
  if (is_protected_branch(name, settings.protect)) {
    if (auto finding = check_protected_branch(change, branches, name)) {
      result.findings.push_back(std::move(*finding));
    }
  } else if (!settings.pattern.empty() && name != input.policy.trunk && !branches.is_mainline(name) &&
             !input.has_exempt_author() && !Pattern(settings.pattern).occurs_in(name)) {
    result.findings.push_back(branch_name_finding(change, branches, name, settings.pattern));
  }
  return result;
}

}  // namespace

Rule branch_rule() {
  return make_rule(Reads::records, check_branch);
}

}  // namespace gatehouse
