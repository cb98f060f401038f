#pragma once

#include <span>

#include "git/tree.hpp"

namespace gatehouse {

struct WorkspaceFile {
  /// Relative to the repository's root.
  std::string path;
  std::string content;
  bool is_executable = false;
};

/// The contents of files of a revision, in the same order and through one git process. Tree::find_file()
/// gives a FoundFile, following links and submodules.
std::vector<WorkspaceFile> load_files(const git::Repository& repository,
                                      std::span<const git::FoundFile> files);

/// A private temporary folder that holds chosen files under their paths in the repository, and is removed
/// with this object. Unlike a Snapshot it needs no lock, so each thread can have its own.
class Workspace {
 public:
  const fs::path& folder() const { return folder_.path(); }

  /// Throws Blocked for a path that leaves the folder, or that would be written through a link.
  void write(std::span<const WorkspaceFile> files) const;
  /// Makes an untracked path of the user's checkout, such as node_modules, appear here. Does nothing if the
  /// workspace already has that path.
  void link(const fs::path& checkout, const std::string& path);
  /// Nothing if the file does not exist.
  std::optional<std::string> read(const std::string& path) const;

  /// A command for Tool::run() that starts in `subfolder`, without git's variables or GitHub's tokens.
  Command command(Strings arguments, const fs::path& subfolder = {}) const;
  /// A program's output, with the paths in this folder made relative to the repository's root.
  std::string with_relative_paths(std::string_view output) const;

 private:
  fs::path path_of(const std::string& path) const;

  TemporaryFolder folder_;
  Strings links_;
};

}  // namespace gatehouse
