// gatehouse ci: judges a pull request or a push by the policy of its base.

#include "base/error.hpp"
#include "ci/pr_publisher.hpp"
#include "ci/run.hpp"
#include "ci/step.hpp"
#include "cli/commands.hpp"
#include "cli/linter_reports.hpp"
#include "cli/output.hpp"
#include "cli/pull_request.hpp"
#include "cli/resolve.hpp"
#include "report/actions_log.hpp"

namespace gatehouse::cli {
namespace {

struct CiOptions : PullRequestOptions {
  std::optional<std::string> name;
  bool no_comment = false;
  bool no_size_label = false;
  /// The files that also get the report, by format.
  std::map<std::string, std::optional<std::string>> copies;
};

bool strips_credit(const Policy& policy, const Context& context) {
  const CheckPolicy* rule = policy.rule("attribution");
  return rule != nullptr && rule->yaml["pull-request"].text == "strip" && context.runs(rule->name);
}

Report judge_event(const git::Repository& repository, const github::Event& event, const CiOptions& options,
                   std::optional<ci::PrPublisher>& publisher) {
  ci::Run run = prepare_run(repository, event, overrides_of(options), options);
  Context context = context_for_run(run, options);
  context.untrusted_reason =
      github::is_privileged(event.name) ? concat('`', event.name, "` runs nothing from a pull request") : "";
  if (publisher && run.pull_request() && !options.title && !options.description &&
      strips_credit(run.policy(), context)) {
    publisher->strip_credit(*run.pull_request(), run.policy().settings_for<AttributionSettings>());
  }
  std::vector<Result> imported = imported_results(options, repository, run.policy(), context);
  Report report = run.run(context);
  std::ranges::move(imported, std::back_inserter(report.results));
  return report;
}

/// Jobs that judge different things must not overwrite each other's comment.
std::string name_of_run(const github::Event& event, const CiOptions& options) {
  Strings parts = options.only;
  parts.insert(parts.end(),
               {options.shard.value_or(""), github::is_privileged(event.name) ? event.name : ""});
  std::erase(parts, "");
  return options.name.value_or(join(parts, ", "));
}

/// To the pull request and the files of the step.
void publish(Report& report, const std::string& name, const CiOptions& options,
             std::optional<ci::PrPublisher>& publisher) {
  if (publisher && !options.no_comment) {
    publisher->comment(report, name);
  }
  if (publisher && !options.no_size_label) {
    publisher->label_size(report);
  }
  if (auto account = publisher ? publisher->account() : std::nullopt) {
    report.results.push_back(std::move(*account));
  }
  ci::write_step_summary(report, name);
  ci::write_step_outputs(report);
}

ExitCode ci_command(const CiOptions& options) {
  // git keeps the tokens, which its credential helper may need; a gate does not get them.
  const git::Repository repository = git::Repository::discover();
  github::hide_tokens();
  parse_shard(options.shard);
  github::Event event = github::actions_event().value_or(github::Event());
  std::optional<ci::PrPublisher> publisher;
  Report report;
  try {
    if (const std::string reason = ci::reason_to_skip(event, overrides_of(options)); !reason.empty()) {
      report.results = {skipped("gatehouse", not_run("gatehouse", reason))};
    } else {
      if (event.pull_request) {
        const github::PullRequest& current = publisher.emplace(repository, *event.pull_request).refreshed();
        event.was_retargeted |= current.base != event.pull_request->base;
        event.pull_request = current;
      }
      report = judge_event(repository, event, options, publisher);
    }
  } catch (const Blocked& error) {
    report = report_of(error);
  } catch (const UsageError& error) {
    // The comment must not go on saying what an earlier run found.
    report = report_of(error);
    publish(report, name_of_run(event, options), options, publisher);
    throw;
  }
  publish(report, name_of_run(event, options), options, publisher);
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
