// gatehouse review: collects what a reviewer needs, with the base's guidance.

#include "cli/commands.hpp"
#include "cli/linter_reports.hpp"
#include "cli/pull_request.hpp"
#include "cli/resolve.hpp"
#include "github/pull_requests.hpp"
#include "report/terminal.hpp"
#include "review/bundle.hpp"

namespace gatehouse::cli {
namespace {

struct ReviewOptions : PullRequestOptions {
  std::optional<std::string> pull;
  std::optional<std::string> project;
  bool lists_threads = false;
  std::optional<std::string> recorded;
  Strings evidence;
};

constexpr size_t max_input_bytes = size_t{64} << 20;

uint32_t pull_number_of(const ReviewOptions& options, const github::Event& event) {
  const std::string text =
      options.pull.value_or(event.pull_request ? event.pull_request->display_name() : "");
  const auto number = github::pull_number(text);
  if (!number) {
    throw UsageError("the number of the pull request is missing; pass it as in --pr 123");
  }
  return *number;
}

review::Stamp recorded_stamp(const git::Repository& repository, const std::string& argument) {
  if (argument != "-" && !fs::is_regular_file(argument)) {
    const auto commit = repository.find_commit(argument);
    if (!commit && !git::Oid::is_full(argument)) {
      throw UsageError(concat("--recorded '", argument,
                              "' is neither a file nor a commit; name an earlier bundle or its head"));
    }
    return {commit.value_or(git::Oid(argument))};
  }
  const auto stamp = review::Stamp::find(read_argument_text(argument, max_input_bytes));
  if (!stamp) {
    throw UsageError(concat(
        argument, " contains no review stamp; name an earlier bundle, or the commit that was reviewed"));
  }
  return *stamp;
}

ExitCode review_command(const ReviewOptions& options) {
  const git::Repository repository = git::Repository::discover();
  github::hide_tokens();
  github::Event event = github::actions_event().value_or(github::Event());
  ci::Overrides overrides = overrides_of(options);
  std::optional<github::PullRequestApi> api;
  if (options.pull || options.lists_threads) {
    const uint32_t number = pull_number_of(options, event);
    const std::string project = github::project_of(repository, options.project.value_or(""));
    api.emplace(project, number);
    if (options.pull) {
      overrides.remote = github::remote_of(repository, project);
      event = {.name = "", .pull_request = api->get()};
    }
  }
  if (!event.pull_request && !options.base) {
    throw UsageError(
        "there is no pull request to review; pass --base with the branch that the change will be merged "
        "into, or --pr");
  }
  const auto recorded =
      options.recorded ? std::optional(recorded_stamp(repository, *options.recorded)) : std::nullopt;
  const ci::Run run = prepare_run(repository, event, overrides, options);
  const Context context = context_for_run(run, options);
  std::vector<Result> imported = imported_results(options, repository, run.policy, context);
  review::Bundle bundle = review::make_bundle(run, context);
  append(bundle.report.results, std::move(imported));
  for (const std::string& file : options.evidence) {
    append(bundle.evidence,
           review::evidence_from_json(read_argument_file(file, max_input_bytes), file, bundle.stamp.head));
  }
  if (recorded) {
    bundle.freshness = compare_stamps(*recorded, bundle.stamp, run.target);
  }
  if (options.lists_threads) {
    bundle.open_threads =
        review::awaiting_reply(api->review_threads(), event.pull_request->author, bundle.paths_by_owners);
  }
  print(stdout, options.format == "json" ? render_json(bundle) : render_markdown(bundle));
  return ExitCode::passed;
}

}  // namespace

void declare_review(const Parser& program) {
  const Parser parser =
      program.command("review", "Collect the base's guidance and the findings for a reviewer");
  ReviewOptions& options = parser.runs(review_command);
  add_format_option(parser, options, {"markdown", "json"});
  add_policy_option(parser, options);
  add_pull_request_options(parser, options);
  parser.option("--pr", options.pull, "N",
                "Read the base, the head and the text of this pull request from GitHub");
  parser.option("--repo", options.project, "OWNER/NAME",
                "The repository on GitHub that has the pull request");
  parser.flag("--threads", options.lists_threads, "List the review threads that are waiting for a reply");
  parser.option("--recorded", options.recorded, "FILE|REV",
                "Say whether this earlier review is still up to date");
  parser.option("--evidence", options.evidence, "FILE", "Include this JSON report of a run on the same head");
}

}  // namespace gatehouse::cli
