// stack-check: the rule `stack` on a whole stack, with its sizes and builds.

#include "base/error.hpp"
#include "base/shell.hpp"
#include "checks/stack/build.hpp"
#include "checks/stack/descriptions.hpp"
#include "checks/stack/drawing.hpp"
#include "checks/stack/find.hpp"
#include "checks/stack/sources.hpp"
#include "checks/stack/verify.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/resolve.hpp"
#include "kernels/rule.hpp"
#include "report/terminal.hpp"

namespace gatehouse::cli {
namespace {

struct StackOptions : CheckOptions {
  Strings branches;
  std::optional<std::string> trunk;
  std::optional<std::string> pull;
  std::optional<std::string> pulls;
  std::optional<std::string> project;
  std::optional<std::string> reference;
  SizeLimitOptions size;
  bool asks_github = false;
  bool builds = false;
  bool prints_block = false;
  bool prints_description = false;
};

stack::Request chosen_request(const StackOptions& options) {
  stack::Request request{
      .branches = options.branches, .trunk = options.trunk, .reference = options.reference};
  if (options.pull) {
    request.pull = github::pull_number(*options.pull);
    if (!request.pull) {
      throw UsageError(
          concat("--pr '", *options.pull, "' is not usable; give a pull request's number, such as 12"));
    }
    request.is_in_ci = is_in_actions() || env_value("CI") == "true";
  } else if (options.branches.empty()) {
    stack::take_event(request);
  }
  for (const auto& [name, value] : {std::pair("--pulls", options.pulls),
                                    {"--repo", options.project},
                                    {"--trunk", options.trunk},
                                    {"--reference", options.reference}}) {
    request.source_options += value && value != "-" ? concat(' ', name, ' ', shell_quote(*value)) : "";
  }
  for (const std::string& branch : options.branches) {
    request.source_options += ' ' + shell_quote(branch);
  }
  return request;
}

std::unique_ptr<github::PullRequests> chosen_pull_requests(const git::Repository& repository,
                                                           const StackOptions& options, const Node& settings,
                                                           const stack::Request& request) {
  if (options.pulls) {
    return github::pull_requests_in_file(read_argument_file(*options.pulls, github::max_pull_request_bytes),
                                         *options.pulls);
  }
  return options.asks_github || options.project
             ? github::pull_requests_on_github(repository, options.project.value_or(""), {})
             : pull_requests_by_policy(repository, settings, request);
}

ExitCode print_order(const stack::Survey& survey, const stack::Stack& found, const StackOptions& options) {
  if (found.slices.empty()) {
    throw UsageError(
        "there is no stack here; switch to one of its branches, name them bottom first, or pass --pr");
  }
  if (options.prints_block) {
    print_document(order_block(found));
    return ExitCode::passed;
  }
  const github::PullRequest& pull = *survey.request.pulls->numbered(*survey.request.pull);
  if (!pull.body) {
    throw UsageError(
        concat(pull.shown(), " comes without its description; add `body` to `gh pr list --json`"));
  }
  print_document(with_order_block(*pull.body, found));
  return ExitCode::passed;
}

/// `kernels` is the one rule that builds.
std::vector<Result> build(const stack::Survey& survey, stack::Stack& found, const StackOptions& options) {
  if (github::is_privileged(env_value("GITHUB_EVENT_NAME"))) {
    throw UsageError(
        "--build would run a pull request's code with this repository's secrets; build under the event "
        "`pull_request`");
  }
  Context context = resolve_context(options, survey.policy);
  context.trigger = survey.request.is_in_ci ? Trigger::ci : Trigger::push;
  if (survey.policy.rule("kernels") == nullptr &&
      std::ranges::none_of(survey.policy.gates, [&](const Gate& gate) {
        return gate.level != Level::off && includes(gate.settings.when, context.trigger);
      })) {
    throw UsageError(concat("the policy has no gate for `", name_of(context.trigger),
                            "`, so --build has nothing to run; add one under `gates`"));
  }
  // The token was given for the questions to GitHub, not to the slices' code.
  if (survey.request.pulls != nullptr && !survey.request.pulls->is_file()) {
    github::hide_tokens();
  }
  const std::array rules{kernels_rule()};
  return build_slices(survey, found, rules, context);
}

ExitCode stack_command(const StackOptions& options) {
  stack::Request request = chosen_request(options);
  const git::Repository repository = git::Repository::discover();
  const Policy policy = resolve_policy(repository, options);
  // Whoever runs this program wants the verdict, also under a policy that has the rule off.
  CheckPolicy rule = policy.rule_or_default("stack");
  rule.level = rule.level == Level::off ? Level::error : rule.level;
  const CheckPolicy size_rule = resolve_size_rule(policy, options.size);
  const auto pulls = chosen_pull_requests(repository, options, rule.yaml, request);
  request.pulls = pulls.get();

  stack::Survey survey(repository, policy, request);
  stack::Stack found = find_stack(survey);
  if (options.prints_block || options.prints_description) {
    return print_order(survey, found, options);
  }
  Report report{.base = found.trunk.tip,
                .head = std::nullopt,
                .policy_source = policy.source,
                .policy_commit = policy.commit};
  if (found.slices.empty()) {
    report.results = {
        skipped("stack", note("stack/none", concat("there is no stack here, only ", found.trunk.branch),
                              "switch to one of its branches, name them bottom first, or pass --pr"))};
    report.results.front().data = RuleData(stack::Figures());
    return print_report(report, options.format);
  }
  verify(survey, found, rule, size_rule);
  if (options.builds) {
    report.results = build(survey, found, options);
  }
  if (request.event) {
    weigh_for_focus(survey, found);
  }
  report.head = found.slices.back().tip;
  report.results.insert(report.results.begin(), result_for(survey, found))->update_status(rule.level);
  return print_report(report, options.format);
}

}  // namespace

void declare_stack_check(const Parser& parser) {
  parser.describe_program(
      "stack-check",
      "Verifies a series of stacked pull requests, without changing any branch or pull request.");
  StackOptions& options = parser.runs(stack_command);
  add_report_options(parser, options);
  parser.option("branch", options.branches, "BRANCH",
                "The branches of the stack, bottom first; the default is the current branch's stack");
  parser.option("--trunk", options.trunk, "REV", "The branch that the stack targets");
  const Option pull =
      parser.option("--pr", options.pull, "N", "Check the stack of this pull request, as it is on GitHub");
  const Option github =
      parser.flag("--github", options.asks_github, "Also check the pull requests of the local branches");
  const Option project = parser.option("--repo", options.project, "OWNER/NAME",
                                       "Read the pull requests of this repository on GitHub");
  parser
      .option("--pulls", options.pulls, "FILE",
              "Read the pull requests from the output of `gh pr list --json`; - is standard input")
      .excludes(github)
      .excludes(project);
  parser.option("--reference", options.reference, "N|BRANCH",
                "The pull request or branch that holds the whole change");
  add_size_limit_options(parser, options.size);
  const Option build = parser.flag("--build", options.builds,
                                   "Run the gates on each slice, and name the first slice that fails");
  parser.flag("--no-cache", options.no_cache, "Run the gates even where they have passed before")
      .needs(build);
  const Option block =
      parser
          .flag("--block", options.prints_block, "Only print the merge order, to paste into the descriptions")
          .excludes(build);
  parser
      .flag("--description", options.prints_description,
            "Only print the description of --pr, with the merge order in it")
      .needs(pull)
      .excludes(block)
      .excludes(build);
}

}  // namespace gatehouse::cli
