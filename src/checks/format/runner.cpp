#include "checks/format/runner.hpp"

#include "git/index.hpp"

namespace gatehouse::format {
namespace {

using Sources = std::span<const WorkspaceFile>;

Command command_for(const Runner& runner, const Workspace& workspace, Sources sources) {
  Strings arguments(runner.formatter.command.begin() + 1, runner.formatter.command.end());
  append(arguments, runner.config.options);
  if (runner.formatter.input == Formatter::Input::folder) {
    return workspace.command(arguments, runner.config.folder.value_or(""));
  }
  if (runner.formatter.input == Formatter::Input::files) {
    for (const WorkspaceFile& source : sources) {
      // "./" keeps a name that starts with "-" or "@" from being read as an option.
      arguments.push_back("./" + source.path);
    }
    return workspace.command(arguments);
  }
  const fs::path path = sources.front().path;
  for (std::string& argument : arguments) {
    argument = replace_all(argument, "{path}", (workspace.folder() / path).native());
  }
  Command command = workspace.command(arguments, path.parent_path());
  command.input = sources.front().content;
  return command;
}

/// If the run fails, every result has the same error.
std::vector<Formatted> run_formatter(const Runner& runner, Sources sources) {
  const Formatter& formatter = runner.formatter;
  Workspace workspace;
  workspace.write(runner.config_files);
  workspace.write(sources);
  for (const fs::path& path : formatter.linked_paths(runner.config, runner.repository.root())) {
    workspace.link(runner.repository.root(), path);
  }
  Command command = command_for(runner, workspace, sources);
  command.timeout = runner.timeout;
  const ProcessResult run = runner.tool.run(std::move(command));
  if (run.timed_out) {
    throw Blocked(concat(formatter.name, " did not finish in ", runner.timeout.count(),
                         " s; raise the rule's `timeout`"));
  }
  if (!run.ok()) {
    const std::string error(trim(workspace.with_relative_paths(run.err + run.out)));
    return std::vector(sources.size(),
                       Formatted{std::nullopt, error.empty() ? concat("exit code ", run.exit_code) : error});
  }
  std::vector<Formatted> results;
  for (const WorkspaceFile& source : sources) {
    std::string content =
        formatter.input == Formatter::Input::stdin_ ? run.out : workspace.read(source.path).value_or("");
    // A formatter that is set to CRLF accepts a working file which git stores with LF.
    if (contains(content, "\r\n") && !contains(source.content, "\r\n") &&
        stores_crlf_as_lf(runner.repository, source.path)) {
      content = replace_all(content, "\r\n", "\n");
    }
    // Otherwise `gatehouse fix` would empty the user's file.
    if (trim(content).empty() && !trim(without_bom(source.content)).empty()) {
      throw Blocked(concat(formatter.name, " produced no output for ", source.path,
                           "; check its `command` and `input`, and that the disk is not full"));
    }
    results.push_back({std::move(content)});
  }
  return results;
}

}  // namespace

std::vector<Formatted> Runner::format(Sources sources) const {
  if (sources.empty()) {
    return {};
  }
  std::vector<Formatted> results;
  if (sources.size() == 1 || formatter.input != Formatter::Input::stdin_) {
    results = run_formatter(*this, sources);
  }
  // Bisect, to find the files that made the run fail.
  if (sources.size() > 1 && (results.empty() || !results.front().content)) {
    results = format(sources.first(sources.size() / 2));
    append(results, format(sources.subspan(sources.size() / 2)));
  } else if (!results.front().content) {
    // If it cannot even format an empty file, the cause is the formatter or its config.
    const std::string& path = sources.front().path;
    const WorkspaceFile empty{path_beside(path, "empty" + fs::path(path).extension().native()), empty_file()};
    if (const Formatted probe = run_formatter(*this, {&empty, 1}).front(); !probe.content) {
      throw BrokenFormatter(probe.error);
    }
  }
  return results;
}

}  // namespace gatehouse::format
