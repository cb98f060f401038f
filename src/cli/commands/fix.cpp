#include "engine/fix.hpp"
#include "checks/registry.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/resolve.hpp"
#include "engine/changes.hpp"
#include "settings/format.hpp"

namespace gatehouse::cli {
namespace {

struct FixOptions : CheckOptions {
  Strings bases;
};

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
  const bool is_empty = change.files->empty();
  Report report = fix_index(repository, change.bases, policy, all_rules(), context).report;
  std::erase_if(report.results, [&context](const Result& result) {
    return result.findings.empty() && result.rule != FormatSettings::id && context.only.empty();
  });
  if (report.results.empty()) {
    report.results = {{.rule = "fix", .summary = "there is nothing to fix"}};
  }
  if (is_empty) {
    report.results = {skipped("fix", note("fix/nothing-staged", "nothing is staged",
                                          "stage files with `git add`, or pass --base REV or --all"))};
  }
  return print_report(report, options.format);
}

}  // namespace

void declare_fix(const Parser& program) {
  const Parser parser = program.command(
      "fix", "Apply the fixes of linters and formatters to the staged changes and their working files");
  FixOptions& options = parser.runs(fix_command);
  add_report_options(parser, options);
  const Option all =
      parser.flag("--all", options.all, "Fix every tracked file, including lines that have not changed");
  parser.flag("--staged", options.staged, "Fix the staged changes; this is the default").excludes(all);
  parser.option("--base", options.bases, "REV", "Also fix what has been committed since REV").excludes(all);
  add_only_option(parser, options);
}

}  // namespace gatehouse::cli
