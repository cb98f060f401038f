// gatehouse stage: takes a piece of work through a workflow.

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "checks/workflow/audit.hpp"
#include "checks/workflow/desk.hpp"
#include "checks/workflow/gates.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/resolve.hpp"
#include "engine/changes.hpp"
#include "git/branches.hpp"
#include "git/config.hpp"

namespace gatehouse::cli {
namespace {

struct StageOptions : CheckOptions {
  std::string task;
  std::optional<std::string> identity;
  std::optional<std::string> workflow;
  std::optional<std::string> stage;
  /// The note of a review, or the strategy of a variant.
  std::optional<std::string> remark;
  std::optional<std::string> parent;
  std::string variant;
  bool approves = false;
  bool rejects = false;
  bool needs_complete = false;
  bool reruns = false;
};

using workflow::Move;

constexpr size_t longest_identity = 200;
constexpr size_t longest_stage_remark = 10'000;

const std::string& usable_name(const std::string& name) {
  if (!Pattern("[A-Za-z0-9][A-Za-z0-9._-]{0,99}").matches_all_of(name)) {
    throw UsageError(concat(
        "'", name, "' is no usable name; take up to 100 letters, digits, dots, dashes and underscores"));
  }
  return name;
}

std::string chosen_identity(const StageOptions& options, const git::Repository& repository,
                            const Context& context) {
  const std::string identity = options.identity         ? *options.identity
                               : !context.agent.empty() ? context.agent
                                                        : text_setting(repository, "user.email").value_or("");
  if (workflow::identity_key(identity).empty() || identity.size() > longest_identity) {
    throw UsageError(
        "it is not clear who makes this move; pass --as with a name or address of up to 200 bytes, or set "
        "git's user.email");
  }
  return std::string(trim(identity));
}

Move wished_move(Move::Kind kind, const StageOptions& options) {
  Move move{.kind = kind,
            .stage = options.stage.value_or(""),
            .approves = options.approves,
            .remark = options.remark.value_or(""),
            .parent = options.parent.value_or("")};
  if (kind == Move::Kind::review && !options.approves && !options.rejects) {
    throw UsageError("a review needs a verdict; pass --approve or --reject");
  }
  if (options.rejects && trim(move.remark).empty()) {
    throw UsageError("a rejection needs a reason; say what has to change with --note");
  }
  if (move.remark.size() > longest_stage_remark) {
    throw UsageError(
        "the text is longer than 10,000 bytes; put it in a file of the work's folder, and name that");
  }
  move.variant = kind == Move::Kind::variant ? usable_name(options.variant) : "";
  return move;
}

/// Gives `act` a desk for the checkout.
ExitCode at_desk(const StageOptions& options,
                 const std::function<Report(const workflow::Desk&, const Lazy<std::string>&)>& act) {
  const git::Repository repository = working_repository();
  if (!repository.head()) {
    throw UsageError("this branch has no commit yet; commit the policy first");
  }
  const Policy policy = load_policy(options, repository.root());
  const Context context = resolve_context(options, policy);
  const Change change = resolve_commit(repository, policy, options);
  const Lazy<std::string> identity([&] { return chosen_identity(options, repository, context); });
  return print_report(act(workflow::Desk(change, policy, context), identity), options.format);
}

ExitCode make_move(Move::Kind kind, const StageOptions& options) {
  Move wish = wished_move(kind, options);
  return at_desk(options, [&](const workflow::Desk& desk, const Lazy<std::string>& identity) {
    wish.by = *identity;
    return kind == Move::Kind::start
               ? desk.start(usable_name(options.task), options.workflow.value_or(""), wish)
               : desk.make(desk.folder_named(options.task), wish);
  });
}

/// The branch of the head, or the head alone where there is no trunk.
Change change_to_verify(const git::Repository& repository, const Policy& policy,
                        const StageOptions& options) {
  if (!options.base && git::Branches(repository, policy.trunk, {}).trunks().empty()) {
    return change_of_whole_tree(repository, resolve_head(repository, options));
  }
  return resolve_change(repository, policy, options);
}

Result verified(const workflow::Audit& audit, const workflow::Work& work, const StageOptions& options) {
  using State = workflow::Standing::State;
  const workflow::Standing standing = audit.standing_of(work);
  Result result{.rule = "workflows", .findings = audit.faults(work, standing)};
  std::ranges::move(audit.unsigned_reviews(work), std::back_inserter(result.findings));
  standing.describe(result);
  if (standing.state() != State::complete) {
    Finding finding = standing.shortcoming();
    // Trunk moves on after a work has landed.
    const bool has_landed = standing.state() == State::stale && options.task.empty() && audit.is_old(work);
    if (has_landed) {
      finding = standing.landed();
    } else if (standing.state() == State::in_progress && !options.needs_complete) {
      finding.level = Level::note;
    }
    result.findings.push_back(std::move(finding));
  }
  result.update_status(Level::error);
  return result;
}

ExitCode stage_start_command(const StageOptions& options) {
  return make_move(Move::Kind::start, options);
}

ExitCode stage_submit_command(const StageOptions& options) {
  return make_move(Move::Kind::submit, options);
}

ExitCode stage_review_command(const StageOptions& options) {
  return make_move(Move::Kind::review, options);
}

ExitCode stage_variant_command(const StageOptions& options) {
  return make_move(Move::Kind::variant, options);
}

ExitCode stage_status_command(const StageOptions& options) {
  return at_desk(options, [&options](const workflow::Desk& desk, const Lazy<std::string>&) {
    Report report;
    const Strings all = desk.folders();
    for (const std::string& folder :
         options.task.empty() && !all.empty() ? all : Strings{desk.folder_named(options.task)}) {
      report.results.push_back(desk.status(folder, !options.task.empty()));
    }
    return report;
  });
}

ExitCode stage_verify_command(const StageOptions& options) {
  const git::Repository repository = resolve_repository(options);
  const Policy policy = resolve_policy(repository, options);
  Context context = resolve_context(options, policy);
  context.reuse_nothing();
  const Change change = change_to_verify(repository, policy, options);
  const workflow::Audit audit(change, policy, *context.program);
  Report report;
  report.head = change.head;
  for (const std::string& folder : audit.all_folders()) {
    try {
      const auto work = options.task.empty() || lower(file_name_of(folder)) == lower(options.task)
                            ? audit.open(folder)
                            : std::nullopt;
      if (!work) {
        continue;
      }
      if (options.reruns && work->progress().has_passed_all()) {
        std::ranges::move(
            run_final_gates_of(*work, resolve_commit(repository, policy, options), policy, context).results,
            std::back_inserter(report.results));
      }
      report.results.push_back(verified(audit, *work, options));
    } catch (const workflow::Unusable& error) {
      report.results.push_back(error.result());
    }
  }
  if (report.results.empty()) {
    throw Blocked(concat("the commit has no ledger", options.task.empty() ? "" : " of " + options.task,
                         "; commit it, or begin with `", *context.program, " stage start NAME`"));
  }
  return print_report(report, options.format);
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
      parser.option("--as", options.identity, "WHO",
                    "Who does this; the default is the coding agent, or git's user.email");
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
    const auto [parser, options] = declare(
        "submit", "Submit the commit for the current stage, and run the stage's gates", stage_submit_command);
    parser.flag("--no-cache", options->no_cache, "Run the gates even if they have passed before");
  }
  {
    const auto [parser, options] =
        declare("review", "Record a review of the submitted commit", stage_review_command);
    const Option approve = parser.flag("--approve", options->approves, "Approve the submission");
    parser.flag("--reject", options->rejects, "Reject the submission").excludes(approve);
    parser.option("--note", options->remark, "TEXT", "What the review found; required with --reject");
  }
  {
    const auto [parser, options] =
        declare("variant", "Start a tuning variant of the task", stage_variant_command);
    parser.option("name", options->variant, "NAME", "The name of the variant").required();
    parser.option("--strategy", options->remark, "TEXT", "The idea that the variant tries");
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
