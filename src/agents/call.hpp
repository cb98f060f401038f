#pragma once

#include "agents/arguments.hpp"
#include "agents/operation.hpp"
#include "agents/shell.hpp"

namespace gatehouse::agents {

/// A word of the form FOLDER, this character, GLOB stands for the files that a search would print.
constexpr char search_separator = '\x03';

/// One program that a script starts, once the wrappers around it are taken off.
struct Call {
  /// Without its folder.
  std::string program;
  Words arguments;
  const std::string& input;
  /// It includes the changes that the wrappers make.
  ShellState state;
  Operations& operations;
  /// For a program that runs a script in turn.
  std::function<void(std::string_view script, ShellState state)> run_script;

  void add(Operation::Kind kind, std::string command) const {
    operations.push_back({kind, state.folder, std::move(command)});
  }
  /// Does nothing for a name that is not known.
  void add_file(Operation::Kind kind, const std::string& name) const;
};

/// Whether the script has set or unset this variable so that a hook is skipped or mistakes the agent for a
/// person.
bool bypasses_hooks(const std::string& name, const ShellState& state);

/// For a program that applies the patches in these files or, with none, its input.
void read_patch_files(const Call& call, const Strings& names);

void read_git_call(Call call);
/// gh, Gatehouse's own programs, pip and the like.
void read_tool_call(const Call& call);
/// rm, sed -i and the other ways to change a file.
void read_writing_call(const Call& call);

}  // namespace gatehouse::agents
