#include "setup/doctor.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/resolve.hpp"

namespace gatehouse::cli {
namespace {

ExitCode doctor_command(const CommonOptions& options) {
  const auto repository = git::Repository::discover();
  const Context context = user_context(options.called_as);
  Policy policy = load_policy(options, repository.root());
  policy.pins = context.pins_for(policy);
  return print_report(setup::run_doctor(repository, policy, context), options.format);
}

}  // namespace

void declare_doctor(const Parser& program) {
  const Parser parser =
      program.command("doctor", "Check that this machine has the hooks and tools that the policy needs");
  add_report_options(parser, parser.runs(doctor_command));
}

}  // namespace gatehouse::cli
