#pragma once

#include <functional>

#include "kernels/project/source_tree.hpp"
#include "kernels/python/module.hpp"

namespace gatehouse::kernels::python {

/// A name that a file defines.
struct Definition {
  std::string file;
  std::string name;

  auto operator<=>(const Definition&) const = default;
};

/// The files of a commit or of the working tree, as Python would import them. Not thread-safe.
class Files {
 public:
  /// The texts that it gives must outlive this object.
  using Reader = std::function<std::string_view(const std::string& path)>;

  Files(Paths paths, Reader reader);

  const Paths& paths() const { return paths_; }
  std::string_view read(const std::string& path) const { return paths_.contains(path) ? reader_(path) : ""; }
  /// A file that does not exist is an empty module.
  const Module& module(const std::string& path) const;

  /// The line that defines it. 0 if there is none.
  size_t line_of(const Definition& definition) const;

  /// `stem` is the path of a module without ".py". It gives a.py or a/__init__.py, whichever exists. A folder
  /// without that file counts as if it had it. Empty if there is no such module.
  std::string file_of(const std::string& stem) const;
  /// The folder, with a slash at its end unless it is the root, at which an absolute import of `importer`
  /// starts. Nothing if the module is not the project's.
  std::optional<std::string> root_for(const Import& import, const std::string& importer) const;

 private:
  Paths paths_;
  Reader reader_;
  /// The folders that have Python files at any depth, with a slash at the end.
  std::set<std::string_view> folders_;
  /// For the name of each outermost package, the folders that hold it.
  std::multimap<std::string_view, std::string_view> package_roots_;
  mutable std::map<std::string, Module> modules_;
};

}  // namespace gatehouse::kernels::python
