#pragma once

#include "setup/import/hook.hpp"
#include "setup/outline.hpp"
#include "setup/project_files.hpp"

namespace gatehouse::setup {

constexpr std::string_view precommit_config_name = ".pre-commit-config.yaml";

/// What has become of one use of a hook.
struct ImportedHook {
  std::string id;
  /// One of "format", "lint", "rule", "gate" and "pre-commit".
  std::string becomes;
  /// The formatter, linter, rule or gate, or its entry in the `pre-commit` rule.
  std::string name;
  /// Sentences about what differs from before, or why it needs prek.
  Strings notes{};
};

/// A config of pre-commit or prek, translated for a policy.
struct PrecommitImport {
  /// It has the keys `tools`, `rules` and `gates`, any of which may be empty.
  Outline policy{};
  /// In the config's order.
  std::vector<ImportedHook> hooks{};
  /// The ids, entries and dependencies of all hooks, in lower case.
  std::string commands{};
  /// A hook has corrected files, and not just reported on them.
  bool has_fixers = false;
  /// Sentences about the config as a whole.
  Strings messages{};
};

PrecommitImport import_precommit_config(std::string_view config, const ProjectFiles& project,
                                        const TagsOfCommit& tags_of);

/// A line for each hook, and then `messages`.
Strings report_of_import(const PrecommitImport& imported);

}  // namespace gatehouse::setup
