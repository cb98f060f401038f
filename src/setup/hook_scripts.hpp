#pragma once

#include <array>
#include <optional>
#include <string>

#include "base/files.hpp"

namespace gatehouse::setup {

/// The hooks that Gatehouse has a program for, named gatehouse-<hook>.
constexpr std::array<std::string_view, 3> own_hooks{"pre-commit", "commit-msg", "pre-push"};

/// How the scripts of one hooks folder find things. All are shell text.
struct Wiring {
  /// A word for the folder of Gatehouse's programs; it may turn out empty.
  std::string programs;
  /// A word for the folder of the hooks that were there before.
  std::string earlier_hooks;
  /// A command that takes the hooks out without Gatehouse's help.
  std::string removal;
};

/// The script for one of `own_hooks`; for any other hook, one that only passes the call on.
std::string hook_script(std::string_view hook, const Wiring& wiring);

/// That script, ready to take the place of `file`, whose name is the hook's.
Replacement draft_script(const fs::path& file, const Wiring& wiring);

/// Whether Gatehouse wrote this file.
bool is_own_script(const fs::path& file);

/// Renames a hook that has no place left, and returns a sentence that says so.
std::string set_aside(const fs::path& older);

/// Asks an installed script, without running any hook, which program it would start. Nothing if that is gone.
std::optional<fs::path> program_of(const fs::path& script, const fs::path& work_tree);

}  // namespace gatehouse::setup
