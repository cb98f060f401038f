#pragma once

#include <map>

#include "exec/workspace.hpp"
#include "settings/enums.hpp"

namespace gatehouse {

/// Some tools look at the files that a source imports. ruff and isort sort an import by whether the project
/// has such a module, and ShellCheck reads the variables of a sourced script. A Workspace must hold those
/// files too, or the result would differ from the one in a checkout.
class ImportedFiles {
 public:
  /// Both must outlive this object.
  ImportedFiles(const git::Repository& repository, const git::Tree& tree);

  /// What a Workspace needs beside `source`, sorted by path. Python's modules are empty. Thread-safe.
  std::vector<WorkspaceFile> of(Imports kind, const WorkspaceFile& source) const;

 private:
  std::vector<WorkspaceFile> python_modules(const WorkspaceFile& source) const;
  std::vector<WorkspaceFile> sourced_scripts(const WorkspaceFile& source) const;

  const git::Repository& repository_;
  const git::Tree& tree_;
  /// For the name of each Python file and each folder, the folders that hold it.
  std::map<std::string_view, std::set<std::string_view>> module_folders_;
};

}  // namespace gatehouse
