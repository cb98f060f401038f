#pragma once

// What `init` asks about a repository's tracked files.

#include <functional>
#include <map>

#include "base/text.hpp"

namespace gatehouse::setup {

class ProjectFiles {
 public:
  using Reader = std::function<std::string(const std::string& path)>;

  ProjectFiles(Strings paths, Reader read) : paths_(std::move(paths)), read_(std::move(read)) {}

  const Strings& paths() const { return paths_; }
  bool has_file(std::string_view path) const;
  bool has_folder(std::string_view path) const;
  /// Whether any file matches this path pattern.
  bool has_match(const std::string& glob) const;
  /// Empty if the file is not tracked.
  const std::string& text_of(const std::string& path) const;

  struct Pin {
    std::string version;
    std::string file;
  };
  /// The exact version of a Python package that the project's lock or requirements files name, or else its
  /// CI.
  std::optional<Pin> pin_of(std::string_view package) const;
  /// Whether the project lists a Python package among its own requirements, in any version.
  bool requires_package(std::string_view package) const;
  /// Whether package.json at the root depends on it.
  bool has_node_package(std::string_view package) const;

 private:
  /// The lock and requirements files, with those nearest to the root first.
  const Strings& package_lists() const;

  Strings paths_;
  Reader read_;
  mutable std::map<std::string, std::string> texts_;
  mutable std::map<std::string, bool> matches_;
  mutable std::optional<Strings> package_lists_;
};

}  // namespace gatehouse::setup
