// The commands that judge: check, message, fix and run.

#include "base/error.hpp"
#include "checks/registry.hpp"
#include "cli/choices.hpp"
#include "cli/commands.hpp"
#include "cli/hook.hpp"
#include "cli/linter_reports.hpp"
#include "cli/output.hpp"
#include "engine/changes.hpp"
#include "engine/fix.hpp"
#include "engine/run_rules.hpp"
#include "gates/runner.hpp"
#include "git/message.hpp"

namespace gatehouse::cli {
namespace {

/// For a command that runs only `rules`: asking it for anything else must not end in a pass.
Context context_for_rules(const Options& options, const Policy& policy, std::span<const Rule> rules) {
  Context context = chosen_context(options, policy);
  for (const std::string& id : context.only) {
    if (std::ranges::find(rules, std::string_view(id), &Rule::id) == rules.end()) {
      throw UsageError(concat("this command does not run ", id, "; use `gatehouse check --only ", id, '`'));
    }
  }
  return context;
}

/// The other fixes may have changed a generator's inputs.
void regenerate_from_mended(Report& report, const Change& change, const Policy& policy, Context context) {
  const auto generated = std::ranges::find(report.results, "generated", &Result::rule);
  const auto has_mended = [](const Result& result) {
    return result.rule != "generated" && !(result.fixes.empty() && result.text_fixes.empty());
  };
  if (generated == report.results.end() || std::ranges::none_of(report.results, has_mended)) {
    return;
  }
  context.only = {"generated"};
  Report again = run_rules(change, policy, all_rules(), context);
  apply_fixes(change, again);
  if (!again.results.front().findings.empty()) {
    *generated = std::move(again.results.front());
  }
}

}  // namespace

ExitCode check_command(const Options& options) {
  const auto repository = chosen_repository(options);
  const Policy policy = judging_policy(repository, options);
  const Context context = chosen_context(options, policy);
  Change change = chosen_change(repository, policy, options);
  change.head_name = options.head.value_or("HEAD");
  std::vector<Result> imported = imported_results(options, repository, policy, context);
  Report report = run_checks(change, policy, all_rules(), context);
  std::ranges::move(imported, std::back_inserter(report.results));
  return deliver(report, options);
}

ExitCode message_command(const Options& options) {
  const auto repository = optional_repository();
  const Policy policy = chosen_policy(options, repository ? repository->root() : fs::current_path());
  const std::string file = read_argument_file(options.subject, max_message_file_bytes);
  // Another hook manager may be calling this from commit-msg.
  const auto invocation =
      options.cleanup || env_value("GIT_INDEX_FILE").empty() ? std::nullopt : git::Invocation::of_ancestor();
  const auto cleanup = invocation ? git::Cleanup::in_hook(file, invocation)
                                  : git::Cleanup::outside_hook(file, options.cleanup);
  std::string message = cleanup.apply(file);
  require_sane_size(message);
  const Report report = run_rules(change_of_message(std::move(message), repository.has_value()), policy,
                                  message_rules(), context_for_rules(options, policy, message_rules()));
  return deliver(report, options);
}

ExitCode fix_command(const Options& options) {
  const git::Repository repository = working_repository();
  const Policy policy = chosen_policy(options, repository.root());
  std::optional<git::Oids> bases;
  if (options.all || !options.bases.empty()) {
    bases.emplace();
    for (const std::string& revision : options.bases) {
      const git::Oid base = resolve_base(repository, revision);
      bases->push_back(repository.head() ? merge_base(repository, base, *repository.head()).value_or(base)
                                         : base);
    }
  }
  const Change change = change_of_index(repository, bases);
  Context context = context_for_rules(options, policy, all_rules());
  context.applies_baseline = false;
  Report report = run_rules(change, policy, all_rules(), context);
  apply_fixes(change, report);
  regenerate_from_mended(report, change_of_index(repository, change.bases), policy, context);
  std::erase_if(report.results, [&context](const Result& result) {
    return result.findings.empty() && result.rule != "format" && !includes(context.only, result.rule);
  });
  if (report.results.empty()) {
    report.results = {{.rule = "fix", .summary = "there is nothing to fix"}};
  }
  if (change.files->empty()) {
    report.results = {skipped("fix", note("fix/nothing-staged", "nothing is staged",
                                          "stage files with `git add`, or pass --base REV or --all"))};
  }
  return deliver(report, options);
}

ExitCode run_command(const Options& options) {
  const auto repository = chosen_repository(options);
  const Policy policy = judging_policy(repository, options);
  const std::string name = gate_name(options.subject);
  Strings names;
  std::ranges::transform(policy.gates, std::back_inserter(names), &Gate::name);
  if (!includes(names, name)) {
    throw UsageError(concat("unknown gate '", name, "'; ", suggest(name, names)));
  }
  Context context = chosen_context(options, policy);
  context.only = {gate_id(name)};
  return deliver(run_checks(chosen_commit(repository, policy, options), policy, {}, context), options);
}

}  // namespace gatehouse::cli
