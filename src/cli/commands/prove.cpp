// gatehouse prove: shows that a change's tests fail without its fix.

#include "checks/prove/prove.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/resolve.hpp"
#include "policy/schema.hpp"

namespace gatehouse::cli {
namespace {

struct ProveOptions : CheckOptions {
  SettingOptions settings;
};

ExitCode prove_command(const ProveOptions& options) {
  const Node given =
      resolve_settings(options.settings, policy_schema()["keys"]["rules"]["keys"][ProveSettings::id]);
  const auto repository = resolve_repository(options);
  const Policy policy = resolve_policy(repository, options);
  auto settings = policy.settings_for<ProveSettings>();
  settings.read(given);
  const Change change = resolve_commit(repository, policy, options);
  const git::Oid base = change.fork->value().commit;
  const auto files = prove::split_change(file_pairs(repository, base, change.head), policy, settings);
  Report report{base,
                change.head,
                policy.source,
                policy.commit,
                {prove_fix(change, files, policy, settings, resolve_context(options, policy))}};
  Result& result = report.results.front();
  if (repository.has_work_tree() && change.head == repository.head() &&
      !edited_paths(repository, git::Since::head).empty()) {
    result.findings.push_back(
        note("prove/uncommitted", "edits that are not committed were not part of the proof"));
  }
  // A proof that was asked for is never skipped.
  for (Finding& finding : result.findings) {
    finding.blocks |= result.status == Status::skipped && finding.is_not_run;
  }
  result.update_status(Level::error);
  return print_report(report, options.format);
}

}  // namespace

void declare_prove(const Parser& program) {
  const Parser parser = program.command("prove", "Verify that a change's tests fail without its fix");
  ProveOptions& options = parser.runs(prove_command);
  const auto setting = std::bind_front(add_setting_option, parser, std::ref(options.settings));
  add_report_options(parser, options);
  add_commit_options(parser, options);
  setting("run", "COMMAND", "The command that runs the tests; the default is the policy's");
  setting("build", "COMMAND", "The command that builds the tests first");
  setting("timeout", "TIME", "The time limit for each command, such as 90s or 10m");
  setting("tests", "GLOB", "More files that count as tests, and so are not reverted");
  parser.flag("--no-cache", options.no_cache, "Run the tests even if the result is cached");
}

}  // namespace gatehouse::cli
