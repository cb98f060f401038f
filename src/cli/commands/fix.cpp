#include "engine/fix.hpp"
#include "checks/registry.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/resolve.hpp"
#include "engine/changes.hpp"
#include "engine/run_rules.hpp"
#include "settings/format.hpp"
#include "settings/generated.hpp"

namespace gatehouse::cli {
namespace {

struct FixOptions : CheckOptions {
  Strings bases;
};

/// The other fixes may have changed a generator's inputs.
void regenerate_after_fixes(Report& report, const Change& change, const Policy& policy, Context context) {
  const auto generated = std::ranges::find(report.results, GeneratedSettings::id, &Result::rule);
  const auto has_fixed = [](const Result& result) {
    return result.rule != GeneratedSettings::id && !(result.fixes.empty() && result.text_fixes.empty());
  };
  if (generated == report.results.end() || std::ranges::none_of(report.results, has_fixed)) {
    return;
  }
  context.only = {generated->rule};
  Report again = run_rules(change, policy, all_rules(), context);
  apply_fixes(change, again);
  if (!again.results.front().findings.empty()) {
    *generated = std::move(again.results.front());
  }
}

ExitCode fix_command(const FixOptions& options) {
  const git::Repository repository = working_repository();
  const Policy policy = load_policy(options, repository.root());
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
  Context context = resolve_context(options, policy, all_rules());
  context.applies_baseline = false;
  Report report = run_rules(change, policy, all_rules(), context);
  apply_fixes(change, report);
  regenerate_after_fixes(report, change_of_index(repository, change.bases), policy, context);
  std::erase_if(report.results, [&context](const Result& result) {
    return result.findings.empty() && result.rule != FormatSettings::id &&
           !includes(context.only, result.rule);
  });
  if (report.results.empty()) {
    report.results = {{.rule = "fix", .summary = "there is nothing to fix"}};
  }
  if (change.files->empty()) {
    report.results = {skipped("fix", note("fix/nothing-staged", "nothing is staged",
                                          "stage files with `git add`, or pass --base REV or --all"))};
  }
  return print_report(report, options.format);
}

}  // namespace

void declare_fix(const Parser& program) {
  const Parser parser =
      program.command("fix", "Format the staged changes, both in the index and in the working files");
  FixOptions& options = parser.runs(fix_command);
  add_report_options(parser, options);
  const Option all =
      parser.flag("--all", options.all, "Fix every tracked file, including lines that have not changed");
  parser.flag("--staged", options.staged, "Fix the staged changes; this is the default").excludes(all);
  parser.option("--base", options.bases, "REV", "Also fix what has been committed since REV").excludes(all);
  add_only_option(parser, options);
}

}  // namespace gatehouse::cli
