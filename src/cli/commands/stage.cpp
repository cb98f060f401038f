// gatehouse stage: takes a task through a workflow.

#include "checks/workflow/commands.hpp"
#include "checks/workflow/state_machine.hpp"
#include "checks/workflow/verify.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/resolve.hpp"
#include "engine/changes.hpp"
#include "git/config.hpp"

namespace gatehouse::cli {
namespace {

struct StageOptions : CheckOptions {
  std::string task;
  std::optional<std::string> identity;
  std::optional<std::string> workflow;
  std::optional<std::string> stage;
  /// The note of a review, or the strategy of a variant.
  std::optional<std::string> text;
  std::optional<std::string> parent;
  std::string variant;
  bool approves = false;
  bool rejects = false;
  bool needs_complete = false;
  bool reruns = false;
};

using Kind = workflow::Event::Kind;

constexpr size_t max_identity_bytes = 200;
constexpr size_t max_event_text_bytes = 10'000;

std::string validated_name(const std::string& name) {
  if (!Pattern("[A-Za-z0-9][A-Za-z0-9._-]{0,99}").matches_all_of(name)) {
    throw UsageError(concat(
        "'", name, "' is not a valid name; use up to 100 letters, digits, dots, dashes and underscores"));
  }
  return name;
}

workflow::Checkout resolve_checkout(const StageOptions& options) {
  const git::Repository repository = working_repository();
  if (!repository.head()) {
    throw UsageError("this branch has no commit yet; commit the policy first");
  }
  const Policy policy = load_policy(options, repository.root());
  return {resolve_commit(repository, policy, options), policy, resolve_context(options, policy)};
}

/// In the order in which git looks for an author's address. Unlike git, it does not make one up.
std::string author_email(const git::Repository& repository) {
  std::string email(env_value("GIT_AUTHOR_EMAIL"));
  for (const char* key : {"author.email", "user.email"}) {
    email = email.empty() ? text_setting(repository, key).value_or("") : email;
  }
  return email.empty() ? std::string(env_value("EMAIL")) : email;
}

std::string resolve_identity(const StageOptions& options, const workflow::Checkout& checkout) {
  const std::string& agent = checkout.context.agent;
  const std::string identity = options.identity ? *options.identity
                               : !agent.empty() ? agent
                                                : author_email(*checkout.change.repository);
  if (workflow::identity_key(identity).empty() || identity.size() > max_identity_bytes) {
    throw UsageError(
        "it is not clear who you are; pass --as with a name or address of up to 200 bytes, or set git's "
        "user.email");
  }
  return std::string(trim(identity));
}

ExitCode stage_start_command(const StageOptions& options) {
  const workflow::Checkout checkout = resolve_checkout(options);
  return print_report(start_task(checkout, validated_name(options.task), options.workflow.value_or(""),
                                 resolve_identity(options, checkout)),
                      options.format);
}

template <Kind kind>
ExitCode stage_event_command(const StageOptions& options) {
  workflow::Event event{.kind = kind,
                        .stage = options.stage.value_or(""),
                        .approves = options.approves,
                        .text = options.text.value_or(""),
                        .variant = kind == Kind::variant ? validated_name(options.variant) : "",
                        .parent = options.parent.value_or("")};
  if (kind == Kind::review && !options.approves && !options.rejects) {
    throw UsageError("a review needs a verdict; pass --approve or --reject");
  }
  if (options.rejects && trim(event.text).empty()) {
    throw UsageError("a rejection needs a reason; say what has to change with --note");
  }
  if (event.text.size() > max_event_text_bytes) {
    throw UsageError(
        "the text is longer than 10,000 bytes; put it in a file in the task's folder, and refer to that");
  }
  const workflow::Checkout checkout = resolve_checkout(options);
  event.by = resolve_identity(options, checkout);
  return print_report(record_event(checkout, options.task, event), options.format);
}

ExitCode stage_status_command(const StageOptions& options) {
  return print_report(show_status(resolve_checkout(options), options.task), options.format);
}

ExitCode stage_verify_command(const StageOptions& options) {
  const git::Repository repository = resolve_repository(options);
  const Policy policy = resolve_policy(repository, options);
  Context context = resolve_context(options, policy);
  context.reuse_nothing();
  // Without a trunk there is no branch to compare with, so the head is verified alone.
  const Change change = !options.base && git::Branches(repository, policy.trunk, {}).trunks().empty()
                            ? change_of_whole_tree(repository, resolve_head(repository, options))
                            : resolve_change(repository, policy, options);
  const auto rerun_on =
      options.reruns ? std::optional(resolve_commit(repository, policy, options)) : std::nullopt;
  return print_report(
      workflow::verify_tasks(change, policy, context, {options.task, options.needs_complete, rerun_on}),
      options.format);
}

}  // namespace

void declare_stage(const Parser& program) {
  const Parser stage = program.command("stage", "Move a task through the stages of a workflow");
  stage.require_command();
  const auto declare = [&stage](const std::string& name, const std::string& help,
                                ExitCode (*run)(const StageOptions&)) {
    const Parser parser = stage.command(name, help);
    StageOptions& options = parser.runs(run);
    parser.option("task", options.task, "TASK", "The name of the task")
        .required(name == "start" || name == "variant");
    add_report_options(parser, options);
    if (name != "status" && name != "verify") {
      parser.option(
          "--as", options.identity, "WHO",
          "Who does this; the default is the coding agent, or the address that git gives an author");
    }
    if (name == "submit" || name == "review") {
      parser.option("--stage", options.stage, "NAME", "Refuse unless the task is at this stage");
    }
    return std::pair(parser, &options);
  };
  {
    const auto [parser, options] =
        declare("start", "Start a task and create its ledger", stage_start_command);
    parser.option("--workflow", options->workflow, "NAME",
                  "The workflow to follow, if the policy has several");
  }
  declare("status", "Show the task's current stage and the next command to run", stage_status_command);
  {
    const auto [parser, options] =
        declare("submit", "Submit the commit for the current stage, and run the stage's gates",
                stage_event_command<Kind::submit>);
    parser.flag("--no-cache", options->no_cache, "Run the gates even if they have passed before");
  }
  {
    const auto [parser, options] =
        declare("review", "Record a review of the submitted commit", stage_event_command<Kind::review>);
    const Option approve = parser.flag("--approve", options->approves, "Approve the submission");
    parser.flag("--reject", options->rejects, "Reject the submission").excludes(approve);
    parser.option("--note", options->text, "TEXT", "What the review found; required with --reject");
  }
  {
    const auto [parser, options] =
        declare("variant", "Start a tuning variant of the task", stage_event_command<Kind::variant>);
    parser.option("name", options->variant, "NAME", "The name of the variant").required();
    parser.option("--strategy", options->text, "TEXT", "The idea that the variant tries");
    parser.option("--parent", options->parent, "NAME",
                  "The variant that it builds on; the default is the one that is checked out");
  }
  const auto [parser, options] =
      declare("verify", "Check that the committed ledgers match the commit", stage_verify_command);
  add_commit_options(parser, *options);
  parser.flag("--complete", options->needs_complete, "Fail unless every stage has passed");
  parser.flag("--rerun", options->reruns, "Run the final gates again instead of trusting the ledger");
}

}  // namespace gatehouse::cli
