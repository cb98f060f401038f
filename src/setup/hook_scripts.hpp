#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>

#include "base/files.hpp"

namespace gatehouse::setup {

/// The hooks that Gatehouse has a program for, named gatehouse-<hook>.
constexpr std::array<std::string_view, 3> own_hooks{"pre-commit", "commit-msg", "pre-push"};

/// Hooks that git runs before a commit or after a push, and that hook managers seldom take. Where they are
/// free, a script there notices that another tool has replaced one of `own_hooks`.
constexpr std::array<std::string_view, 3> watching_hooks{"post-index-change", "prepare-commit-msg",
                                                         "reference-transaction"};

/// How the scripts of one hooks folder find things. All are shell text.
struct Wiring {
  /// A word for the folder of Gatehouse's programs; it may turn out empty.
  std::string programs;
  /// A word for the folder of the hooks that were there before; empty if a script passes no call on.
  std::string earlier_hooks;
  /// A command that takes the hooks out without Gatehouse's help.
  std::string removal;
  /// A test that succeeds if this wiring has to be renewed although the scripts are in place. Empty for
  /// scripts that never repair anything.
  std::string is_outdated{};
};

/// `own_hooks`, and the others that the folder `earlier` has or, `with_common_ones`, may soon have.
std::set<std::string_view> hooks_to_pass_on(const fs::path& earlier, bool with_common_ones = false);

/// The script for one of `own_hooks`; for any other hook, one that only passes the call on.
std::string hook_script(std::string_view hook, const Wiring& wiring);

/// That script, ready to take the place of `file`, whose name is the hook's.
AtomicFile draft_script(const fs::path& file, const Wiring& wiring);

/// Whether Gatehouse wrote this file.
bool is_own_script(const fs::path& file);

/// Renames a hook that has no place left, and returns a sentence that says so.
std::string set_aside(const fs::path& older);

/// Whether a script of Gatehouse's, started as git would start it, gets as far as its program. No hook runs.
bool reaches_program(const fs::path& script, const fs::path& work_tree);

/// Whether an earlier release wrote it.
bool is_old_script(const fs::path& script);

}  // namespace gatehouse::setup
