// stack-check: the rule `stack` on a whole stack, with the sizes of its slices and with --build.

#include "checks/stack/checks.hpp"
#include "checks/stack/descriptions.hpp"
#include "checks/stack/discovery.hpp"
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
  bool uses_github = false;
  bool builds = false;
  bool prints_block = false;
  bool prints_description = false;
};

constexpr std::string_view no_stack_hint =
    "switch to a branch of the stack, name its branches bottom first, or pass --pr";

stack::Request stack_request(const StackOptions& options) {
  stack::Request request{
      .branches = options.branches, .trunk = options.trunk, .reference = options.reference};
  if (options.pull) {
    request.pull = github::pull_number(*options.pull);
    if (!request.pull) {
      throw UsageError(
          concat("--pr '", *options.pull, "' is not valid; give a pull request's number, such as 12"));
    }
    request.is_in_ci = is_in_actions() || env_value("CI") == "true";
  } else if (options.branches.empty()) {
    request.use_actions_event();
  }
  for (const auto& [name, value] : {std::pair("--pulls", options.pulls),
                                    {"--repo", options.project},
                                    {"--trunk", options.trunk},
                                    {"--reference", options.reference}}) {
    request.arguments += value && value != "-" ? concat(' ', name, ' ', shell_quote(*value)) : "";
  }
  request.arguments += options.branches.empty() ? "" : ' ' + shell_line(options.branches);
  return request;
}

/// What --block or --description prints.
std::string merge_order_text(const stack::Request& request, const stack::Stack& found,
                             const StackOptions& options) {
  if (found.slices.empty()) {
    throw UsageError(concat("there is no stack here; ", no_stack_hint));
  }
  if (options.prints_block) {
    return order_block(found);
  }
  const github::PullRequest& pull = *request.pulls->numbered(*request.pull);
  if (!pull.body) {
    throw UsageError(
        concat(pull.display_name(), " comes without its description; add `body` to `gh pr list --json`"));
  }
  return with_order_block(*pull.body, found);
}

std::vector<Result> build_stack(const stack::StackContext& context, stack::Stack& found,
                                const StackOptions& options) {
  if (github::is_privileged(env_value("GITHUB_EVENT_NAME"))) {
    throw UsageError(
        "--build would run a pull request's code with this repository's secrets; build under the event "
        "`pull_request`");
  }
  Context run_context = resolve_context(options, context.policy);
  run_context.trigger = context.request.is_in_ci ? Trigger::ci : Trigger::push;
  // `kernels` is the only rule that builds.
  const std::array rules{kernels_rule()};
  if (context.policy.rule(rules.front().id) == nullptr &&
      std::ranges::none_of(context.policy.gates, [&](const Gate& gate) {
        return gate.level != Level::off && includes(gate.settings.when, run_context.trigger);
      })) {
    throw UsageError(concat("the policy has no gate for `", name_of(run_context.trigger),
                            "`, so --build has nothing to run; add one under `gates`"));
  }
  // The token is for the requests to GitHub, and the code of the slices must not see it.
  if (context.request.pulls && !context.request.pulls->is_file()) {
    github::hide_tokens();
  }
  return build_slices(context, found, rules, run_context);
}

ExitCode stack_command(const StackOptions& options) {
  stack::Request request = stack_request(options);
  const git::Repository repository = git::Repository::discover();
  const Policy policy = resolve_policy(repository, options);
  const auto settings = policy.settings_for<StackSettings>();
  const SizeSettings size_settings = resolve_size_settings(policy, options.size);
  if (options.pulls) {
    request.pulls = github::pull_requests_in_file(
        read_argument_file(*options.pulls, github::max_pull_request_bytes), *options.pulls);
  } else if (options.uses_github || options.project) {
    request.pulls = github::pull_requests_on_github(repository, options.project.value_or(""), {});
  } else {
    request.open_pulls(repository, settings);
  }

  stack::StackContext context(repository, policy, request);
  stack::Stack found = find_stack(context);
  if (options.prints_block || options.prints_description) {
    print_document(merge_order_text(request, found, options));
    return ExitCode::passed;
  }
  Report report{found.trunk.tip, std::nullopt, policy.source, policy.commit};
  if (found.slices.empty()) {
    report.results = {skipped(std::string(StackSettings::id),
                              note("stack/none", "there is no stack here, only " + found.trunk.branch,
                                   std::string(no_stack_hint)))};
    report.results.front().data = RuleData(stack::Figures());
    return print_report(report, options.format);
  }
  verify(context, found, size_settings);
  if (options.builds) {
    report.results = build_stack(context, found, options);
  }
  if (request.event) {
    lower_other_slices(context, found);
  }
  report.head = found.slices.back().tip;
  // Whoever runs this program wants a verdict, even if the policy has the rule off.
  report.results.insert(report.results.begin(), result_for(context, found))
      ->update_status(settings.level == Level::off ? Level::error : settings.level);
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
      parser.flag("--github", options.uses_github, "Also check the pull requests of the local branches");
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
