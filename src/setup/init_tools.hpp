#pragma once

// The formatters and linters that `init` finds by their config files.

#include "engine/rule.hpp"
#include "setup/precommit_import.hpp"

namespace gatehouse::setup {

/// A first policy while it is being written.
struct PolicyDraft {
  /// The whole index.
  const Change& change;
  const ProjectFiles& project;
  const PrecommitImport& imported;
  const Context& context;
  Outline policy{};
  Strings messages{};
};

/// Completes the `format` rule, which the imported hooks may have started.
void add_format_rule(PolicyDraft& draft);
/// Switches on the linters that have a config file.
void add_lint_rule(PolicyDraft& draft);

/// A glob for the folder of third-party code that holds `path`.
std::optional<std::string> vendor_folder_of(std::string_view path);

}  // namespace gatehouse::setup
