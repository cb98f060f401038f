#include "setup/init.hpp"
#include "base/error.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/resolve.hpp"

namespace gatehouse::cli {
namespace {

struct InitOptions : CommonOptions {
  bool force = false;
};

ExitCode init_command(const InitOptions& options) {
  const git::Repository repository = working_repository();
  const fs::path file = repository.root() / policy_file_name;
  if ((is_present(file) || git::read_working_file(repository.root(), file.filename(), 0)) && !options.force) {
    throw UsageError(concat(policy_file_name, " exists already; edit it, or replace it with --force"));
  }
  const Context context = user_context(options.called_as);
  setup::InitialPolicy policy = setup::initial_policy(repository, context);
  AtomicFile(file, policy.text).commit();
  policy.messages.push_back(
      concat("Wrote ", policy_file_name, ". Read and commit it, then run `", *context.program, " install`."));
  return print_lines(policy.messages);
}

}  // namespace

void declare_init(const Parser& program) {
  const Parser parser = program.command("init", "Inspect the repository and write a first policy for it");
  InitOptions& options = parser.runs(init_command);
  parser.flag("--force", options.force, "Replace an existing policy");
}

}  // namespace gatehouse::cli
