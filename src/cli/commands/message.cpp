#include "git/message.hpp"
#include "checks/registry.hpp"
#include "cli/commands.hpp"
#include "cli/hook.hpp"
#include "cli/output.hpp"
#include "cli/resolve.hpp"
#include "engine/changes.hpp"
#include "engine/run_rules.hpp"

namespace gatehouse::cli {
namespace {

struct MessageOptions : CheckOptions {
  std::string file;
  std::optional<std::string> cleanup;
};

ExitCode message_command(const MessageOptions& options) {
  const auto repository = optional_repository();
  const Policy policy = load_policy(options, repository ? repository->root() : fs::current_path());
  const std::string file = read_argument_file(options.file, max_message_file_bytes);
  // Another hook manager may be calling this from commit-msg.
  const auto invocation =
      options.cleanup || env_value("GIT_INDEX_FILE").empty() ? std::nullopt : git::Invocation::of_ancestor();
  const auto cleanup = invocation ? git::Cleanup::in_hook(file, invocation)
                                  : git::Cleanup::outside_hook(file, options.cleanup);
  const std::string message = cleanup.apply(file);
  check_message_size(message);
  const git::CommitEncoding encoding(message);
  const Report report =
      run_rules(change_of_message(encoding.decode(message), repository.has_value(), encoding), policy,
                message_rules(), resolve_context(options, policy, message_rules()));
  return print_report(report, options.format);
}

}  // namespace

void declare_message(const Parser& program) {
  const Parser parser = program.command("message", "Check one commit message, as git would store it");
  MessageOptions& options = parser.runs(message_command);
  add_report_options(parser, options);
  parser.option("file", options.file, "FILE", "The file that holds the message, or - for standard input")
      .required();
  parser.option("--cleanup", options.cleanup, "MODE", "How to clean the message up, as for `git commit`")
      .choices({"strip", "whitespace", "verbatim", "scissors"});
  add_only_option(parser, options);
}

}  // namespace gatehouse::cli
