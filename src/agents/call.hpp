#pragma once

#include "agents/act.hpp"
#include "agents/arguments.hpp"
#include "agents/shell.hpp"

namespace gatehouse::agents {

/// Between a folder and a glob, a word stands for the files that a search would print.
constexpr char search_mark = '\x03';

/// One program that a script starts, once the wrappers around it are taken off.
struct Call {
  /// Without its folder.
  std::string program;
  Words arguments;
  const std::string& input;
  /// With what the wrappers have changed.
  ShellState state;
  Acts& acts;
  /// For a program that runs a script in turn.
  std::function<void(std::string_view script, ShellState state)> run_script;

  void add(Act::Kind kind, std::string what) const { acts.push_back({kind, state.folder, std::move(what)}); }
  /// Does nothing for a name that is not known.
  void add_file(Act::Kind kind, const std::string& name) const;
};

/// Whether the script has set or unset this variable so that a hook is skipped or takes an agent for a
/// person.
bool evades_hooks(const std::string& name, const ShellState& state);

/// For a program that applies the patches in these files or, with none, its input.
void read_patch_files(const Call& call, const Strings& names);

void read_git_call(Call call);
/// gh, Gatehouse's own programs, pip and the like.
void read_tool_call(const Call& call);
/// rm, sed -i and the other ways to change a file.
void read_writing_call(const Call& call);

}  // namespace gatehouse::agents
