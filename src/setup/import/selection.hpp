#pragma once

// The files that pre-commit gives a hook, as path patterns.

#include "setup/import/hook.hpp"
#include "setup/project_files.hpp"

namespace gatehouse::setup {

struct FileSelection {
  Strings paths;
  /// From the hook's own keys.
  Strings excluded;
  /// From the config's top-level `exclude`.
  Strings excluded_everywhere;
  /// It must not get binary files, and `paths` does not see to that.
  bool needs_text = false;

  Strings all_excluded() const;
  /// `paths` without `excluded`, as one list.
  Strings as_one_list() const;
};

/// Throws NotImportable.
FileSelection files_of(const ConfigHook& hook, const ProjectFiles& project);

/// Each pattern with "!" before it.
Strings negated(const Strings& patterns);

}  // namespace gatehouse::setup
