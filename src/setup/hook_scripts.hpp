#pragma once

#include <array>
#include <set>

#include "exec/context.hpp"

namespace gatehouse::setup {

/// The hooks that Gatehouse has a program for, named gatehouse-<hook>.
constexpr std::array<std::string_view, 3> checking_hooks{"pre-commit", "commit-msg", "pre-push"};

/// How the scripts of one hooks folder find things. Every member is shell text.
struct ScriptOptions {
  /// The folder of Gatehouse's programs. It may expand to nothing.
  std::string programs;
  /// The folder of the hooks that were there before; empty if the script forwards no call.
  std::string earlier_hooks;
  /// A command that removes the hooks without Gatehouse's help.
  std::string removal;
  /// A test that succeeds if the scripts must be reinstalled although they are in place. Empty for scripts
  /// that never repair anything.
  std::string is_outdated{};
};

/// `checking_hooks`, and the others that the folder `earlier` has or, with `include_common`, may soon have.
std::set<std::string_view> hooks_to_forward(const fs::path& earlier, bool include_common = false);

/// The script for one of `checking_hooks`. For any other hook, a script that only forwards the call.
std::string hook_script(std::string_view hook, const ScriptOptions& options);
/// That script, ready to replace `file`, which is named after the hook.
AtomicFile prepare_script(const fs::path& file, const ScriptOptions& options);
/// Writes scripts that notice when another tool has replaced one of `checking_hooks`.
void write_repair_hooks(const fs::path& folder, const fs::path& programs, const std::string& is_outdated);

/// Renames a hook that cannot stay where it is, and returns a sentence that says so.
std::string back_up_hook(const fs::path& older);
/// If the folder is not empty, adds a sentence which says that `contents` remain in it.
void remove_folder_if_empty(const fs::path& folder, std::string_view contents, Strings& messages);

/// A sentence if the folder of the earlier hooks has scripts of pre-commit or prek.
Strings advice_on_pre_commit(const fs::path& earlier);

bool is_gatehouse_script(const fs::path& file);
/// Whether it is of the first format, which can neither be tested nor repair itself.
bool is_old_script(const fs::path& script);
/// Whether one of Gatehouse's scripts, started as git would start it, reaches its program. No hook runs.
bool reaches_program(const fs::path& script, const fs::path& work_tree, const Context& context);
/// Whether `script` belongs to a hook manager that is set up to call Gatehouse for this hook. Running it
/// would also run the user's other hooks, so the answer comes from the manager's config and the environment.
bool is_called_by_manager(const git::Repository& worktree, const fs::path& script);

}  // namespace gatehouse::setup
