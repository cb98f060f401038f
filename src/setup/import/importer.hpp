#pragma once

// The ways in which a hook can enter a policy. Each function adds to `draft.policy`, or throws NotImportable,
// after which the draft must be discarded.

#include "setup/import/selection.hpp"
#include "setup/precommit_import.hpp"

namespace gatehouse::setup {

/// One attempt to import one hook.
struct HookDraft {
  const ConfigHook& hook;
  const ProjectFiles& project;
  Outline policy;
  /// A linter that runs on every change cannot sit below a rule that excludes some paths.
  bool may_exclude_in_lint_rule = true;
  ImportedHook outcome{};

  Outline& rule(std::string_view id) { return policy["rules"][id]; }
  void becomes(std::string kind, std::string name) {
    outcome.becomes = std::move(kind);
    outcome.name = std::move(name);
  }
  /// The hook's name as a key that `entries` does not have yet, and that is not a built-in linter's or
  /// formatter's.
  std::string unused_key(const Outline& entries) const;
};

/// For a hook that a built-in rule replaces, and for the languages `pygrep` and `fail`.
bool has_rule(const ConfigHook& hook);
void import_as_rule(HookDraft& draft);

/// For a hook whose command is a built-in formatter or linter.
void import_as_known_tool(HookDraft& draft);
/// For any other command: a linter of the project's own, or a gate.
void import_as_script(HookDraft& draft);

/// Pins the package of `program`, if the hook or the project names a version, and gives `definition` the
/// hook's other packages. `tool` is the program's entry in rules/pre-commit.yaml.
void add_tool_packages(HookDraft& draft, const std::string& program, const Node& tool, Outline& definition);
/// Gives a script the environment that pre-commit has built for it.
void add_script_packages(HookDraft& draft, Outline& definition);

}  // namespace gatehouse::setup
