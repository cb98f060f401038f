#include "base/error.hpp"
#include "base/shell.hpp"
#include "checks/registry.hpp"
#include "cli/hook.hpp"
#include "engine/changes.hpp"
#include "engine/redaction.hpp"
#include "engine/run_rules.hpp"
#include "git/message.hpp"
#include "report/terminal.hpp"
#include "secrets/secret.hpp"
#include "settings/pre_commit.hpp"

namespace gatehouse::cli {
namespace {

/// git overwrites its own file at the next commit, so a refused message is copied beside it.
std::string save_for_reuse(const fs::path& file, std::string_view message, const git::Cleanup& cleanup,
                           const git::Invocation& invocation) {
  const fs::path copy = fs::absolute(file).lexically_normal().replace_filename("GATEHOUSE_REFUSED_MSG");
  write_file(copy, secrets::redacted(message));
  // The editor's usual cleanup would drop a line such as "#12 is fixed".
  const bool needs_scissors = contains(concat('\n', message), '\n' + cleanup.comment_prefix);
  return concat("Your message is saved. To edit it and try again: git commit",
                invocation.commits_all ? " -a" : "", invocation.amends ? " --amend" : "",
                needs_scissors ? " --cleanup=scissors" : "", " -e -F ", printable(shell_quote(copy.native())),
                '\n');
}

/// Asking git how it will clean the message up takes as long as the rest of the hook. That is not needed if
/// the rules have nothing to say about any of the messages that it could store.
bool passes_under_any_cleanup(const std::string& called_as, std::string_view file,
                              const Lazy<Policy>& policy) try {
  const auto messages = git::Cleanup::possible_messages(file, env_value("GIT_EDITOR") != ":");
  if (!messages || !std::ranges::all_of(file, is_ascii) || contains(file, "\x1B") ||
      !running_agent().empty() || !env_value("GATEHOUSE_SKIP").empty()) {
    return false;
  }
  if (policy->is_on<PreCommitSettings>()) {
    return false;
  }
  const Context context = hook_context(called_as, *policy, Trigger::commit);
  const std::vector<Rule> rules = message_rules();
  Change change = change_of_message("", true);
  return std::ranges::all_of(*messages, [&](const std::string& message) {
    change.commits.front().message = message;
    return trim(message).empty() ||
           std::ranges::all_of(run_rules(change, *policy, rules, context).results,
                               [](const Result& one) { return one.findings.empty(); });
  });
} catch (const std::runtime_error&) {
  // The full check reports it.
  return false;
}

Report check_message(const std::string& called_as, const fs::path& file, const std::string& stored,
                     const Lazy<Policy>& working) {
  check_message_size(stored);
  // A merge runs this hook, but not pre-commit.
  if (auto refusal = check_agent_limits(AgentAction::commit)) {
    return std::move(*refusal);
  }
  const Policy& policy = *working;
  Context context = hook_context(called_as, policy, Trigger::commit);
  context.may_rewrite_message = true;
  Report report;
  const git::CommitEncoding encoding(stored);
  const std::string message = encoding.decode(stored);
  std::string latest = message;
  // Each rule gets the message as the rules before it have left it.
  for (const Rule& rule : message_rules()) {
    if (policy.rule(rule.id) != nullptr) {
      for (Result& result :
           run_rules(change_of_message(latest, true, encoding), policy, {&rule, 1}, context).results) {
        latest = result.rewritten_message.value_or(latest);
        report.results.push_back(std::move(result));
      }
    }
  }
  hide_details_near_secrets(report);
  if (latest != message && !report.refuses()) {
    AtomicFile(file, encoding.encode(latest), fs::status(file).permissions()).commit();
  }
  return report;
}

ExitCode commit_msg(const Strings& arguments) {
  const auto text = arguments.size() == 2 ? read_file(arguments[1], max_message_file_bytes) : std::nullopt;
  if (!text) {
    throw UsageError(
        "this hook takes the message file from git; to check a file yourself, use `gatehouse message`");
  }
  const Lazy<Policy> policy([] { return working_policy(git::work_tree_of_hook()); });
  if (passes_under_any_cleanup(arguments[0], *text, policy)) {
    return ExitCode::passed;
  }
  const auto invocation = git::Invocation::of_ancestor();
  const auto cleanup = git::Cleanup::in_hook(*text, invocation);
  const std::string message = cleanup.apply(*text);
  if (trim(message).empty()) {
    return ExitCode::passed;  // git aborts the commit with its own message.
  }
  const ExitCode code = explain_errors(
      [&] { return report_from_hook(check_message(arguments[0], arguments[1], message, policy), "commit"); });
  if (code != ExitCode::passed) {
    print(stderr, save_for_reuse(arguments[1], message, cleanup, invocation.value_or(git::Invocation())));
  }
  return code;
}

}  // namespace
}  // namespace gatehouse::cli

int main(int argc, char** argv) {
  return gatehouse::cli::run_hook(argc, argv, gatehouse::cli::commit_msg);
}
