#include "base/error.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/resolve.hpp"
#include "gates/runner.hpp"

namespace gatehouse::cli {
namespace {

struct RunOptions : CheckOptions {
  std::string gate;
};

ExitCode run_command(const RunOptions& options) {
  const auto repository = resolve_repository(options);
  const Policy policy = resolve_policy(repository, options);
  const std::string name = gate_name(options.gate);
  auto names = transformed<Strings>(policy.gates, &Gate::name);
  if (!includes(names, name)) {
    throw UsageError(concat("unknown gate '", name, "'; ", suggest(name, names)));
  }
  Context context = resolve_context(options, policy);
  context.only = {gate_id(name)};
  return print_report(run_checks(resolve_commit(repository, policy, options), policy, {}, context),
                      options.format);
}

}  // namespace

void declare_run(const Parser& program) {
  const Parser parser = program.command("run", "Run one gate, and the gates that it needs, on a commit");
  RunOptions& options = parser.runs(run_command);
  add_report_options(parser, options);
  parser.option("gate", options.gate, "GATE", "The gate's name in the policy").required();
  const Option staged = parser.flag("--staged", options.staged, "Run the gate on the index");
  parser.option("--head", options.head, "REV", "The commit to run the gate on; the default is HEAD")
      .excludes(staged);
  parser.flag("--no-cache", options.no_cache, "Run the gate even if it has passed before");
}

}  // namespace gatehouse::cli
