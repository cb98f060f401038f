// gatehouse review: what a reviewer needs, as it stands at the base.

#include "cli/commands.hpp"
#include "cli/linter_reports.hpp"
#include "cli/pull_request.hpp"
#include "cli/resolve.hpp"
#include "github/pull_requests.hpp"
#include "report/terminal.hpp"
#include "review/render.hpp"

namespace gatehouse::cli {
namespace {

struct ReviewOptions : PullRequestOptions {
  std::optional<std::string> pull;
  std::optional<std::string> project;
  bool lists_threads = false;
  std::optional<std::string> recorded;
  Strings evidence;
};

constexpr size_t max_recorded_bytes = size_t{64} << 20;

uint32_t chosen_number(const ReviewOptions& options, const github::Event& event) {
  const std::string text = options.pull.value_or(event.pull_request ? event.pull_request->shown() : "");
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
  const auto stamp = review::Stamp::in(read_argument_file(argument, max_recorded_bytes));
  if (!stamp) {
    throw UsageError(concat(
        argument, " holds no stamp of a review; name an earlier bundle, or the commit that was reviewed"));
  }
  return *stamp;
}

ExitCode review_command(const ReviewOptions& options) {
  const git::Repository repository = git::Repository::discover();
  github::hide_tokens();
  github::Event event = github::actions_event().value_or(github::Event());
  const uint32_t number = options.pull || options.lists_threads ? chosen_number(options, event) : 0;
  const std::string project = options.pull || options.lists_threads
                                  ? github::project_of(repository, options.project.value_or(""))
                                  : "";
  std::optional<github::PullRequestApi> page;
  if (!project.empty()) {
    page.emplace(project, number);
  }
  ci::Overrides overrides = overrides_of(options);
  if (options.pull) {
    overrides.remote = github::remote_of(repository, project);
    event = {.name = "", .pull_request = page->read()};
  }
  if (!event.pull_request && !options.base) {
    throw UsageError(
        "there is no pull request to review; pass --base with the branch that it goes into, or --pr");
  }
  const auto recorded =
      options.recorded ? std::optional(recorded_stamp(repository, *options.recorded)) : std::nullopt;
  const ci::Run run = prepare_run(repository, event, overrides, options);
  const Context context = context_for_run(run, options);
  std::vector<Result> imported = imported_results(options, repository, run.policy(), context);
  review::Bundle bundle = review::gather(run, context);
  std::ranges::move(imported, std::back_inserter(bundle.report.results));
  for (const std::string& file : options.evidence) {
    std::ranges::move(
        review::evidence_in(read_argument_file(file, max_recorded_bytes), file, bundle.stamp.head),
        std::back_inserter(bundle.evidence));
  }
  if (recorded) {
    bundle.freshness = freshness_of(*recorded, bundle, run.target());
  }
  if (options.lists_threads) {
    bundle.open_threads = review::awaiting_reply(page->threads(), event.pull_request->author, bundle);
  }
  print(stdout, options.format == "json" ? as_json(bundle) : as_markdown(bundle));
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
