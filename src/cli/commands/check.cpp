#include "checks/registry.hpp"
#include "cli/commands.hpp"
#include "cli/linter_reports.hpp"
#include "cli/output.hpp"
#include "cli/resolve.hpp"
#include "gates/runner.hpp"

namespace gatehouse::cli {
namespace {

ExitCode check_command(const CheckOptions& options) {
  const auto repository = resolve_repository(options);
  const Policy policy = resolve_policy(repository, options);
  const Context context = resolve_context(options, policy);
  Change change = resolve_change(repository, policy, options);
  change.head_name = options.head.value_or("HEAD");
  std::vector<Result> imported = imported_results(options, repository, policy, context);
  Report report = run_checks(change, policy, all_rules(), context);
  append(report.results, std::move(imported));
  return print_report(report, options.format);
}

}  // namespace

void declare_check(const Parser& program) {
  const Parser parser =
      program.command("check", "Check this branch, a range of commits, the index or a whole tree");
  CheckOptions& options = parser.runs(check_command);
  add_report_options(parser, options);
  add_change_options(parser, options);
  add_only_option(parser, options);
  add_linter_reports_option(parser, options);
}

}  // namespace gatehouse::cli
