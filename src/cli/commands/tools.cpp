#include "setup/tools.hpp"
#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/resolve.hpp"
#include "exec/tool_environment.hpp"
#include "report/json.hpp"
#include "report/terminal.hpp"

namespace gatehouse::cli {
namespace {

struct ToolsOptions : CommonOptions {
  std::string action;
  Strings names;
};

ExitCode tools_command(const ToolsOptions& options) {
  if (!options.names.empty() && options.action != "update") {
    throw UsageError("only `tools update` takes the names of tools; leave them out");
  }
  const fs::path root = working_repository().root();
  Context context = user_context(options.called_as);
  const Strings messages = options.action == "update"    ? setup::update_tools(root, options.names, context)
                           : options.action == "install" ? setup::update_lock(root, context)
                                                         : Strings{};
  Policy policy = working_policy(root);
  context.pins = policy.pins = context.pins_for(policy);
  if (options.format == "json") {
    std::ranges::for_each(messages, context.announce);
  } else {
    print_lines(messages);
  }
  if (options.action == "update" || options.action == "install") {
    setup::install_tools(policy, context);
  }
  Records records;
  Strings lines;
  for (const auto& [name, packages, is_optional] : setup::environments_of(policy)) {
    const ToolEnvironment environment(context, packages);
    const std::string state = environment.is_installed() ? "installed" : "missing";
    const ToolSettings* tool = find_by(policy.pins.tools, name, &Settings::name);
    records.push_back({{"name", name},
                       {"version", tool != nullptr ? tool->version : ""},
                       {"packages", packages.requirements},
                       {"state", state},
                       {"folder", environment.programs_folder().native()}});
    lines.push_back(concat(name, ": ", packages.description(), " (",
                           environment.is_installed() ? state : "not installed yet", ')'));
  }
  if (options.format == "json") {
    print(stdout, render_json("tools", records));
    return ExitCode::passed;
  }
  return print_lines(lines.empty() ? Strings{"The policy pins no tools."} : lines);
}

}  // namespace

void declare_tools(const Parser& program) {
  const Parser parser = program.command("tools", "List, install or update the tools that the policy pins");
  ToolsOptions& options = parser.runs(tools_command);
  add_format_option(parser, options, {"text", "json"});
  parser.option("action", options.action, "ACTION", "What to do; the default is list")
      .choices({"list", "install", "update"});
  parser.option("names", options.names, "NAME", "For update, the tools to raise; the default is all");
}

}  // namespace gatehouse::cli
