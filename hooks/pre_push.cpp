#include "base/error.hpp"
#include "checks/registry.hpp"
#include "engine/push.hpp"
#include "gates/runner.hpp"
#include "hooks/hooks.hpp"
#include "settings/never_commit.hpp"
#include "settings/private_keys.hpp"
#include "settings/secrets.hpp"

namespace gatehouse::cli {
namespace {

struct PushArguments {
  std::string remote;
  std::string url;
  /// A line for each ref, as git gives them.
  std::string refs;
};

/// The newest commit that the remote surely has under `name`. PRE_COMMIT_FROM_REF is set for a new branch
/// too, and a remote-tracking branch may be out of date, so both must contain it.
std::optional<git::Oid> published_tip(const std::string& remote, std::string_view name) {
  const auto repository = git::Repository::here();
  const auto tips =
      repository.find_commits({replace_all(name, git::branch_prefix, concat("refs/remotes/", remote, '/')),
                               std::string(env_value("PRE_COMMIT_FROM_REF"))});
  return name.starts_with(git::branch_prefix) && tips[0] && tips[1]
             ? merge_base(repository, *tips[0], *tips[1])
             : std::nullopt;
}

PushArguments read_push_arguments(const Strings& arguments) {
  if (arguments.size() == 3) {
    // git always gives a pipe. Treating anything else as an empty push would let every push pass.
    if (std::error_code closed; fs::is_character_file("/dev/stdin", closed)) {
      throw Blocked(
          "the hook was not given git's list of refs; have your hook manager pass its input on, as "
          "lefthook does with `use_stdin: true`");
    }
    return {arguments[1], arguments[2], read_standard_input()};
  }
  // pre-commit and prek do not pass on git's arguments and input. They describe one ref in variables.
  const std::string remote(env_value("PRE_COMMIT_REMOTE_NAME"));
  const std::string_view local_side = env_value("PRE_COMMIT_LOCAL_BRANCH");
  const std::string_view name = env_value("PRE_COMMIT_REMOTE_BRANCH");
  const std::string_view commit = env_value("PRE_COMMIT_TO_REF");
  if (arguments.size() != 1 || local_side.empty() || name.empty()) {
    throw UsageError(
        "this hook takes a remote's name and URL from git; to check a branch yourself, use `gatehouse "
        "check`");
  }
  return {remote, std::string(env_value("PRE_COMMIT_REMOTE_URL")),
          concat(local_side, ' ', commit.empty() ? local_side : commit, ' ', name, ' ',
                 published_tip(remote, name).value_or(git::Oid("0")).hex)};
}

Strings rules_that_found_secrets(const Report& report) {
  Strings rules;
  for (const Result& result : report.results) {
    if (result.status == Status::fail &&
        includes(std::array{PrivateKeysSettings::id, SecretsSettings::id, NeverCommitSettings::id},
                 result.rule)) {
      rules.push_back(result.rule);
    }
  }
  return rules;
}

/// A push may send a history that cannot be rewritten any more.
void explain_old_secrets(Report& report, const Change& change) {
  const auto is_in_history = [](const Result& result) {
    return std::ranges::any_of(result.findings,
                               [](const Finding& one) { return one.is_secret && one.commit; });
  };
  const Strings rules = rules_that_found_secrets(report);
  if (!rules.empty() &&
      (change.bases.empty() || change.outgoing || std::ranges::any_of(report.results, is_in_history))) {
    report.results.push_back(
        {.rule = "history",
         .status = Status::warn,
         .findings = {note("history/new-to-remote",
                           concat("this push sends ", pluralize(change.outgoing_commits().size(), "commit"),
                                  " that the ref does not have, and all of them were searched for secrets"),
                           concat("if that history is already public, accept the findings for this push with "
                                  "`GATEHOUSE_SKIP=",
                                  join(rules, ","), " git push ...`"))}});
  }
}

}  // namespace

ExitCode pre_push_hook(const Strings& arguments) {
  const PushArguments given = read_push_arguments(arguments);
  if (const auto refusal = check_agent_limits(AgentAction::push)) {
    return report_from_hook(*refusal, "push");
  }
  // Looking up the refs needs only git, so it starts before the repository has been located.
  auto repository = git::Repository::here();
  Push push(repository, given.remote, given.url, given.refs);
  repository = repository.located_for_hook();
  const Context defaults;
  // One list serves all refs, because the stack rule keeps the pull requests that it has fetched.
  const std::vector<Rule> rules = all_rules();
  Status worst = Status::pass;
  for (const PushedRef& ref : push.refs()) {
    auto [change, policy] = push.change_and_policy(ref, defaults);
    const Context context = hook_context(arguments[0], policy, Trigger::push);
    Report report = run_checks(change, policy, rules, context);
    // The remote may have the secret already, on another branch or under a tag.
    if (!rules_that_found_secrets(report).empty() && push.ask_remote()) {
      change = push.change_and_policy(ref, defaults).first;
      report = run_checks(change, policy, rules, context);
    }
    explain_old_secrets(report, change);
    report_from_hook(report, "push to " + ref.name);
    worst = std::max(worst, report.status());
  }
  return exit_code_for(worst);
}

}  // namespace gatehouse::cli
