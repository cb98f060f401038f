// The commands that go by the base's policy: ci and review.

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "ci/courier.hpp"
#include "ci/step.hpp"
#include "ci/trial.hpp"
#include "cli/commands.hpp"
#include "cli/hook.hpp"
#include "github/pull_requests.hpp"
#include "report/terminal.hpp"
#include "report/workflow.hpp"
#include "review/presentation.hpp"

namespace gatehouse::cli {
namespace {

constexpr size_t most_text_bytes = size_t{1} << 20;
constexpr size_t most_recorded_bytes = size_t{64} << 20;

ci::Wishes wishes_of(const Options& options) {
  return {options.bases.empty() ? std::nullopt : std::optional(options.bases.front()), options.head,
          options.occasion == "release"};
}

std::string read_text(const std::string& file) {
  const std::string text = read_argument_file(file, most_text_bytes);
  if (text.size() > most_text_bytes) {
    throw UsageError(concat(file, " is larger than 1 MiB; give the pull request's own text"));
  }
  return std::string(without_bom(text));
}

ci::Trial open_trial(const git::Repository& repository, const github::Event& event, const ci::Wishes& wishes,
                     const Options& options) {
  ci::Trial trial(open_docket(repository, event, wishes),
                  options.policy ? std::optional(policy_from_file(*options.policy)) : std::nullopt);
  if (auto& proposal = trial.proposal()) {
    proposal->title = options.title ? std::string(trim(read_text(*options.title))) : proposal->title;
    proposal->description = options.description ? read_text(*options.description) : proposal->description;
    proposal->author = options.author.value_or(proposal->author);
    add_missing(proposal->labels, options.labels);
  } else if (options.title || options.description) {
    throw UsageError("this run is for no pull request, so it has no title or description; pass --base");
  }
  return trial;
}

/// A workflow may name a gate that the same pull request adds.
Strings ids_for_trial(const Strings& typed, const ci::Trial& trial) {
  Strings ids;
  for (const std::string& word : typed) {
    add_missing(ids, resolve_ids({word}, trial.policy(), [&](const std::string& problem) {
                  const std::string id = concat(trim(word).starts_with("gate:") ? "" : "gate:", trim(word));
                  if (!includes(trial.future_gates(), id)) {
                    throw UsageError(problem);
                  }
                  ids.push_back(id);
                }));
  }
  return ids;
}

Context context_for_trial(const ci::Trial& trial, const Options& options) {
  Context context = user_context(options.called_as);
  // The hints are read on another machine.
  context.program = Lazy<std::string>::of("gatehouse");
  context.place_of_logs = is_in_actions() && options.format == "text" ? "the job's output" : "";
  context.only = ids_for_trial(options.only, trial);
  context.skip = ids_for_trial(options.skip, trial);
  context.skipped_by = "--skip";
  context.shard = chosen_shard(options);
  context.reuse_passes = !options.no_cache;
  return context;
}

bool strips_credit(const Policy& policy, const Context& context) {
  const CheckPolicy* rule = policy.rule("attribution");
  return rule != nullptr && rule->settings["pull-request"].text == "strip" &&
         !includes(context.skip, rule->name) && (context.only.empty() || includes(context.only, rule->name));
}

/// These events have the repository's secrets, whoever set them off.
bool is_privileged(const github::Event& event) {
  return includes(Views{"pull_request_target", "workflow_run", "issue_comment"}, event.name);
}

Report judge_event(const git::Repository& repository, const github::Event& event, const Options& options,
                   std::optional<ci::Courier>& courier) {
  ci::Trial trial = open_trial(repository, event, wishes_of(options), options);
  Context context = context_for_trial(trial, options);
  context.distrust =
      is_privileged(event) ? concat('`', event.name, "` runs nothing from a pull request") : "";
  if (courier && trial.proposal() && !options.title && !options.description &&
      strips_credit(trial.policy(), context)) {
    courier->strip_credit(*trial.proposal(), trial.policy().rule("attribution")->settings);
  }
  std::vector<Result> imported = imported_results(options, repository, trial.policy(), context);
  Report report = trial.run(context);
  std::ranges::move(imported, std::back_inserter(report.results));
  return report;
}

/// Jobs that judge different things must not overwrite each other's comment.
std::string name_of_run(const github::Event& event, const Options& options) {
  Strings parts = options.only;
  parts.insert(parts.end(), {options.shard.value_or(""), is_privileged(event) ? event.name : ""});
  std::erase(parts, "");
  return options.name.value_or(join(parts, ", "));
}

/// To the pull request and the files of the step.
void publish(Report& report, const std::string& name, const Options& options,
             std::optional<ci::Courier>& courier) {
  if (courier && !options.no_comment) {
    courier->comment(report, name);
  }
  if (courier && !options.no_size_label) {
    courier->label_size(report);
  }
  if (auto account = courier ? courier->account() : std::nullopt) {
    report.results.push_back(std::move(*account));
  }
  ci::write_step_summary(report, name);
  ci::write_step_outputs(report);
}

uint32_t chosen_number(const Options& options, const github::Event& event) {
  const std::string text = options.pull.value_or(event.pull_request ? event.pull_request->shown() : "");
  const auto number = parse_number(text.substr(text.starts_with('#') ? 1 : 0));
  if (!number) {
    throw UsageError("the number of the pull request is missing; pass it as in --pr 123");
  }
  return *number;
}

review::Stamp recorded_stamp(const git::Repository& repository, const std::string& argument) {
  if (argument != "-" && !fs::is_regular_file(argument)) {
    const auto commit = repository.find_commit(argument);
    if (!commit && !Pattern("[0-9a-f]{40}|[0-9a-f]{64}").matches_all_of(argument)) {
      throw UsageError(concat("--recorded '", argument,
                              "' is neither a file nor a commit; name an earlier bundle or its head"));
    }
    return {commit.value_or(git::Oid(argument))};
  }
  const auto stamp = review::Stamp::in(read_argument_file(argument, most_recorded_bytes));
  if (!stamp) {
    throw UsageError(concat(
        argument, " holds no stamp of a review; name an earlier bundle, or the commit that was reviewed"));
  }
  return *stamp;
}

}  // namespace

ExitCode ci_command(const Options& options) {
  // git keeps the tokens, which its credential helper may need; a gate does not get them.
  const git::Repository repository = git::Repository::discover();
  github::hide_tokens();
  chosen_shard(options);
  github::Event event = github::actions_event().value_or(github::Event());
  std::optional<ci::Courier> courier;
  Report report;
  try {
    if (const std::string reason = ci::reason_to_rest(event, wishes_of(options)); !reason.empty()) {
      report.results = {skipped("gatehouse", note("gatehouse/not-run", reason))};
    } else {
      if (event.pull_request) {
        const github::PullRequest& current = courier.emplace(repository, *event.pull_request).refreshed();
        event.was_retargeted |= current.base != event.pull_request->base;
        event.pull_request = current;
      }
      report = judge_event(repository, event, options, courier);
    }
  } catch (const Blocked& error) {
    report = report_of(error);
  } catch (const UsageError& error) {
    // The comment must not go on saying what an earlier run found.
    report = report_of(error);
    publish(report, name_of_run(event, options), options, courier);
    throw;
  }
  publish(report, name_of_run(event, options), options, courier);
  Options shown = options;
  shown.format = options.format == "text" && is_in_actions() ? "github" : options.format;
  const ExitCode code = deliver(report, shown);
  for (const auto& [format, file] : options.copies) {
    if (file) {
      write_file(fs::absolute(*file), render_document(report, format));
    }
  }
  return code;
}

ExitCode review_command(const Options& options) {
  const git::Repository repository = git::Repository::discover();
  github::hide_tokens();
  github::Event event = github::actions_event().value_or(github::Event());
  const uint32_t number = options.pull || options.lists_threads ? chosen_number(options, event) : 0;
  const std::string project = options.pull || options.lists_threads
                                  ? github::project_of(repository, options.project.value_or(""))
                                  : "";
  std::optional<github::PullPage> page;
  if (!project.empty()) {
    page.emplace(project, number);
  }
  ci::Wishes wishes = wishes_of(options);
  if (options.pull) {
    wishes.remote = github::remote_of(repository, project);
    event = {.name = "", .pull_request = page->read()};
  }
  if (!event.pull_request && options.bases.empty()) {
    throw UsageError(
        "there is no pull request to review; pass --base with the branch that it goes into, or --pr");
  }
  const auto recorded =
      options.recorded ? std::optional(recorded_stamp(repository, *options.recorded)) : std::nullopt;
  const ci::Trial trial = open_trial(repository, event, wishes, options);
  const Context context = context_for_trial(trial, options);
  std::vector<Result> imported = imported_results(options, repository, trial.policy(), context);
  review::Bundle bundle = review::gather(trial, context);
  std::ranges::move(imported, std::back_inserter(bundle.report.results));
  for (const std::string& file : options.evidence) {
    std::ranges::move(
        review::evidence_in(read_argument_file(file, most_recorded_bytes), file, bundle.stamp.head),
        std::back_inserter(bundle.evidence));
  }
  if (recorded) {
    bundle.freshness = freshness_of(*recorded, bundle, trial.docket());
  }
  if (options.lists_threads) {
    bundle.open_threads = review::awaiting_reply(page->threads(), event.pull_request->author, bundle);
  }
  print(stdout, options.format == "json" ? as_json(bundle) : as_markdown(bundle));
  return ExitCode::passed;
}

}  // namespace gatehouse::cli
