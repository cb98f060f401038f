#pragma once

#include "base/text.hpp"

namespace gatehouse::git {

/// The options of `git commit` or `git merge` that decide what is stored. git does not pass them to its
/// hooks.
struct Invocation {
  std::optional<std::string> cleanup;
  std::optional<bool> verbose;
  /// Whether the options make git open an editor.
  bool edits = false;
  bool amends = false;
  bool commits_all = false;

  /// Nothing if `arguments` is some other command.
  static std::optional<Invocation> parse(const Views& arguments);
  /// The command that started this hook. Nothing if the system does not show it.
  static std::optional<Invocation> of_ancestor();
};

}  // namespace gatehouse::git
