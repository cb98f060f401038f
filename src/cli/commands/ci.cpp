// gatehouse ci: checks a pull request or a push against the policy of its base.

#include "ci/pr_publisher.hpp"
#include "ci/step.hpp"
#include "cli/commands.hpp"
#include "cli/linter_reports.hpp"
#include "cli/output.hpp"
#include "cli/pull_request.hpp"
#include "cli/resolve.hpp"

namespace gatehouse::cli {
namespace {

struct CiOptions : PullRequestOptions {
  std::optional<std::string> name;
  bool no_comment = false;
  bool no_size_label = false;
  /// The files that also get the report, by format.
  std::map<std::string, std::optional<std::string>> copies;
};

Report check_event(const git::Repository& repository, github::Event event, const CiOptions& options,
                   std::optional<ci::PrPublisher>& publisher) {
  if (const std::string reason = ci::reason_to_skip(event, overrides_of(options)); !reason.empty()) {
    return {.results = {skipped("gatehouse", not_run("gatehouse", reason))}};
  }
  if (event.pull_request) {
    const std::string old_base = event.pull_request->base;
    publisher.emplace(repository, *event.pull_request);
    event.was_retargeted |= event.pull_request->base != old_base;
  }
  ci::Run run = prepare_run(repository, event, overrides_of(options), options);
  Context context = context_for_run(run, options);
  if (github::is_privileged(event.name)) {
    context.untrusted_reason = concat('`', event.name, "` runs nothing from a pull request");
  }
  const auto attribution = run.policy.settings_for<AttributionSettings>();
  if (publisher && run.target.change.pull_request && !options.title && !options.description &&
      run.policy.is_on<AttributionSettings>() && context.runs(AttributionSettings::id) &&
      attribution.pull_request == AttributionSettings::PullRequest::strip) {
    publisher->strip_credit(*run.target.change.pull_request, attribution);
  }
  std::vector<Result> imported = imported_results(options, repository, run.policy, context);
  Report report = run.execute(context);
  append(report.results, std::move(imported));
  return report;
}

/// Jobs that check different things must not overwrite each other's comment.
std::string job_name_of(const github::Event& event, const CiOptions& options) {
  Strings parts = options.only;
  parts.insert(parts.end(),
               {options.shard.value_or(""), github::is_privileged(event.name) ? event.name : ""});
  std::erase(parts, "");
  return options.name.value_or(join(parts, ", "));
}

void publish(Report& report, const std::string& job_name, const CiOptions& options,
             std::optional<ci::PrPublisher>& publisher) {
  if (publisher && !options.no_comment) {
    publisher->comment(report, job_name);
  }
  if (publisher && !options.no_size_label) {
    publisher->set_size_label(report);
  }
  if (publisher && !publisher->result().findings.empty()) {
    report.results.push_back(publisher->result());
  }
  ci::write_step_files(report, job_name);
}

ExitCode ci_command(const CiOptions& options) {
  // The repository is opened first, so that git keeps the tokens that its credential helper may need.
  const git::Repository repository = git::Repository::discover();
  github::hide_tokens();
  // Refuse a malformed --shard before anything is published.
  parse_shard(options.shard);
  const github::Event event = github::actions_event().value_or(github::Event());
  std::optional<ci::PrPublisher> publisher;
  Report report;
  try {
    report = check_event(repository, event, options, publisher);
  } catch (const Blocked& error) {
    report = report_of(error);
  } catch (const UsageError& error) {
    // Otherwise the comment would go on showing the result of an earlier run.
    report = report_of(error);
    publish(report, job_name_of(event, options), options, publisher);
    throw;
  }
  publish(report, job_name_of(event, options), options, publisher);
  const ExitCode code =
      print_report(report, options.format == "text" && is_in_actions() ? "github" : options.format);
  for (const auto& [format, file] : options.copies) {
    if (file) {
      write_file(fs::absolute(*file), render_document(report, format));
    }
  }
  return code;
}

}  // namespace

void declare_ci(const Parser& program) {
  const Parser parser =
      program.command("ci", "Check a pull request or a push against the policy of its base");
  CiOptions& options = parser.runs(ci_command);
  add_report_options(parser, options);
  add_pull_request_options(parser, options);
  add_only_option(parser, options);
  parser.option("--skip", options.skip, "ID,...", "Skip these rules or gates, because another job runs them")
      .comma_separated();
  parser.option("--when", options.trigger, "TRIGGER", "Pass release to run the release gates on the head")
      .choices({"ci", "release"});
  parser.option("--shard", options.shard, "I/N", "Compile only part I of N of the kernels");
  parser.flag("--no-cache", options.no_cache, "Run gates and compilers even if their results are cached");
  parser.option("--name", options.name, "TEXT",
                "A name that keeps this job's comment apart from those of other jobs");
  parser.flag("--no-comment", options.no_comment, "Do not comment on the pull request");
  parser.flag("--no-size-label", options.no_size_label, "Do not label the pull request with its size");
  for (const std::string format : {"sarif", "json", "rdjson"}) {
    parser.option("--" + format, options.copies[format], "FILE",
                  "Also write the report to FILE in this format");
  }
}

}  // namespace gatehouse::cli
