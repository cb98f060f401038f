#include "setup/init.hpp"
#include "base/error.hpp"
#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/resolve.hpp"
#include "report/json.hpp"
#include "report/terminal.hpp"
#include "setup/tools.hpp"

namespace gatehouse::cli {
namespace {

struct InitOptions : CommonOptions {
  bool force = false;
};

Record hook_record(const setup::ImportedHook& hook) {
  return {{"id", hook.id}, {"becomes", hook.becomes}, {"name", hook.name}, {"note", join(hook.notes, " ")}};
}

ExitCode init_command(const InitOptions& options) {
  const git::Repository repository = working_repository();
  const fs::path file = repository.root() / policy_file_name;
  if ((is_present(file) || git::read_working_file(repository.root(), file.filename(), 0)) && !options.force) {
    throw UsageError(concat(policy_file_name, " exists already; edit it, or replace it with --force"));
  }
  const Context context = user_context(options.called_as);
  setup::InitialPolicy policy = setup::initial_policy(repository, context);
  AtomicFile(file, policy.text).commit();
  append(policy.messages, setup::update_lock(repository.root(), context));
  policy.messages.push_back(
      concat("Wrote ", policy_file_name, ". Read and commit it, then run `", *context.program, " install`."));
  if (options.format != "json") {
    print_lines(setup::report_of_import(policy.imported));
    return print_lines(policy.messages);
  }
  Strings messages = policy.imported.messages;
  append(messages, policy.messages);
  print(stdout,
        render_json("data", Record{{"hooks", transformed<Records>(policy.imported.hooks, hook_record)},
                                   {"messages", messages}}));
  return ExitCode::passed;
}

}  // namespace

void declare_init(const Parser& program) {
  const Parser parser = program.command("init", "Inspect the repository and write a first policy for it");
  InitOptions& options = parser.runs(init_command);
  add_format_option(parser, options, {"text", "json"});
  parser.flag("--force", options.force, "Replace an existing policy");
}

}  // namespace gatehouse::cli
