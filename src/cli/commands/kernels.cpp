// kernels-check: the `kernels` rule and the gates that it names as its tests.

#include "settings/kernels.hpp"

#include <cstdio>

#include "base/error.hpp"
#include "checks/registry.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/resolve.hpp"
#include "gates/runner.hpp"
#include "kernels/architecture.hpp"
#include "kernels/figures.hpp"
#include "kernels/project/source_tree.hpp"
#include "kernels/proposal.hpp"
#include "kernels/triton/functions.hpp"
#include "kernels/triton/record.hpp"
#include "policy/yaml.hpp"

namespace gatehouse::cli {
namespace {

struct KernelsOptions : CheckOptions {
  Strings architectures;
  std::optional<std::string> shard;
  std::optional<std::string> jobs;
  std::optional<std::string> diff;
  bool no_tests = false;
  bool records = false;
  Strings command;
};

constexpr uint32_t max_jobs = 1024;

size_t parse_jobs(const std::string& text) {
  const auto jobs = parse_number(text);
  if (!jobs || *jobs > max_jobs) {
    throw UsageError(
        concat("--jobs '", text, "' is not valid; use a number up to ", max_jobs, ", or 0 for all cores"));
  }
  return *jobs;
}

/// Running this program asks for the rule, so a policy that does not name it gets what `init` would propose.
std::vector<Finding> add_rule_if_unnamed(Policy& policy, const Change& change) {
  if (policy.is_on<KernelsSettings>() || policy.has_switched_off(KernelsSettings::id)) {
    return {};
  }
  kernels::Proposal proposal = kernels::propose_settings(*change.repository, *change.tree, change.bases);
  if (!proposal.exclude.empty()) {
    proposal.lines.push_back("exclude: " + yaml_list(proposal.exclude));
  }
  const Policy proposed =
      parse_policy(concat("rules:\n kernels:\n  ", join(proposal.lines, "\n  ")), "init", {});
  policy.rules.push_back(*proposed.rule(KernelsSettings::id));
  return {note("kernels/guessed",
               "the policy does not name this rule, so its settings are guessed and the hook does not run it",
               "add `kernels` to the policy; `gatehouse init` proposes the settings")};
}

/// New users often edit a kernel and run this program without committing first.
std::vector<Finding> note_uncommitted_edits(const git::Repository& repository,
                                            const KernelsOptions& options) {
  if (options.head || !repository.has_work_tree()) {
    return {};
  }
  Strings paths =
      git::edited_paths(repository, options.staged || options.all ? git::Since::index : git::Since::head);
  std::erase_if(paths, [&repository](const std::string& path) {
    return !kernels::is_code(path) &&
           !(path.ends_with(".py") &&
             kernels::triton::may_have_gpu_functions(read_file(repository.root() / path).value_or("")));
  });
  if (paths.empty()) {
    return {};
  }
  return {note("kernels/uncommitted", concat("your edits to ", join_first(paths, 1), " were not checked"),
               "commit them, or stage them and pass --staged")};
}

ExitCode print_differences(const Report& report, const std::string& name) {
  const auto* figures = report.figures<kernels::Figures>();
  const Strings lines = figures != nullptr ? kernels::lines_of_diffs(figures->kernels) : Strings{};
  if (!lines.empty()) {
    return print_lines(lines);
  }
  if (!report.refuses()) {
    throw UsageError(concat("no source that the change affects has a kernel named '", name,
                            "'; run kernels-check --format json to see their kernels"));
  }
  return print_report(report, "text");
}

ExitCode record_command(const KernelsOptions& options) {
  if (!options.records || options.command.empty()) {
    throw UsageError(
        options.records
            ? "--record needs a command, as in `kernels-check --record -- pytest tests`"
            : concat("unexpected argument '", options.command.front(), "'; only --record takes a command"));
  }
  const git::Repository repository = working_repository();
  const Policy policy = load_policy(options, repository.root());
  Context context = resolve_context(options, policy);
  context.architectures = options.architectures;
  const auto pass_on = [](std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); };
  const auto recording = kernels::triton::record_launches(
      {repository, context}, policy.settings_for<KernelsSettings>(), options.command, pass_on);
  print_lines(recording.messages);
  return recording.has_launches ? ExitCode::passed : ExitCode::blocked;
}

ExitCode kernels_command(const KernelsOptions& options) {
  const Shard shard = parse_shard(options.shard);
  const auto jobs = options.jobs ? std::optional(parse_jobs(*options.jobs)) : std::nullopt;
  kernels::parse_architectures(options.architectures);  // Rejects a bad name before any work starts.
  if (options.records || !options.command.empty()) {
    return record_command(options);
  }

  const auto repository = resolve_repository(options);
  Policy policy = resolve_policy(repository, options);
  const Change change = resolve_change(repository, policy, options);
  std::vector<Finding> notes = add_rule_if_unnamed(policy, change);
  append(notes, note_uncommitted_edits(repository, options));

  Context context = resolve_context(options, policy);
  context.architectures = options.architectures;
  context.shard = shard;
  context.jobs = jobs;
  context.diff_kernel = options.diff.value_or("");
  context.only = {std::string(KernelsSettings::id)};
  const Strings tests = policy.is_on<KernelsSettings>() && !options.diff
                            ? policy.settings_for<KernelsSettings>().tests
                            : Strings{};
  std::vector<Result> left_out;
  for (const std::string& name : tests) {
    const std::string id = policy.gate(name).id();
    if (options.no_tests || shard.index > 0) {
      left_out.push_back(skipped(
          id, not_run("gate", options.no_tests ? "not run, because of --no-tests" : "it runs in shard 1")));
    } else {
      context.only.push_back(id);
    }
  }
  // Reviewers who read this in a pull request should not assume that the kernels were tested.
  if (tests.empty() && options.format == "markdown") {
    left_out.push_back(
        skipped("tests", not_run("gate", "no kernel was run, as the policy names no `tests`")));
  }
  Report report = run_checks(change, policy, all_rules(), context);
  append(report.results.front().findings, std::move(notes));
  append(report.results, std::move(left_out));
  return options.diff && options.format == "text" ? print_differences(report, *options.diff)
                                                  : print_report(report, options.format);
}

}  // namespace

void declare_kernels_check(const Parser& parser) {
  parser.describe_program("kernels-check",
                          "Compiles the CUDA sources and Triton kernels that a change affects, compares "
                          "their registers, spills and machine code "
                          "with the base's, and runs their tests.");
  KernelsOptions& options = parser.runs(kernels_command);
  add_report_options(parser, options);
  add_change_options(parser, options);
  parser
      .option("--arch", options.architectures, "ARCH,...",
              "Compile for these architectures instead of the policy's")
      .comma_separated();
  parser.option("--shard", options.shard, "I/N", "Compile only part I of N; the tests run in part 1");
  parser.option("-j,--jobs", options.jobs, "N", "Run up to N compilers at a time");
  parser.option("--diff", options.diff, "KERNEL", "Print the difference in the machine code of this kernel");
  parser.flag("--record", options.records, "Run COMMAND, and record its launches of Triton kernels");
  parser.option("command", options.command, "COMMAND",
                "For --record: the command and its arguments, after `--`");
  parser.flag("--no-tests", options.no_tests, "Do not run the policy's test gates");
  parser.flag("--no-cache", options.no_cache,
              "Configure, compile and test again, even if the results are cached");
}

}  // namespace gatehouse::cli
