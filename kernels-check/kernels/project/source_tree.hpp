#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "git/tree.hpp"

namespace gatehouse::kernels {

using Paths = std::set<std::string>;

/// The files of a commit as a compiler would find them: through symbolic links and inside submodules.
class SourceTree {
 public:
  struct File {
    git::Mode mode = git::Mode::absent;
    git::Oid oid;
    /// Which repository has the object.
    size_t store = 0;
  };

  SourceTree(const git::Repository& repository, const git::Tree& tree);
  SourceTree(const SourceTree&) = delete;
  SourceTree& operator=(const SourceTree&) = delete;

  /// The user's checkout.
  const fs::path& root() const { return stores_.front().root(); }
  /// A submodule is listed itself only if its files cannot be.
  const std::map<std::string, File>& files() const { return files_; }
  const File* find(const std::string& path) const;
  /// The folder of the file's submodule, with a slash; empty for one of the repository's own.
  const std::string& prefix_of(const File& file) const { return prefixes_[file.store]; }
  bool has_folder(const std::string& path) const;
  /// See follow_links().
  std::string resolve(std::string_view path) const;
  /// The paths whose last part is `name`.
  const Views& named(std::string_view name) const;
  /// The submodule that `path` would lie in, if its files are not here.
  std::optional<std::string> absent_submodule(std::string_view path) const;

  /// The contents of files that exist, in few git calls.
  Strings read(const Strings& paths) const;
  std::optional<std::string> read(const std::string& path) const;
  /// The paths that only one of the two has, or that differ.
  Paths differences(const SourceTree& other) const;

 private:
  void add(const git::Repository& repository, const fs::path& user_root, const git::Tree& tree,
           const std::string& prefix);

  std::vector<git::Repository> stores_;
  Strings prefixes_;
  std::map<std::string, File> files_;
  std::map<std::string, std::string, std::less<>> links_;
  std::unordered_map<std::string_view, Views> by_name_;
  Strings absent_submodules_;
};

/// Without a last slash, and "." for a path at the root.
std::string parent_of(std::string_view path);
bool is_header(std::string_view path);
/// A header, or a source in C, C++ or CUDA.
bool is_code(std::string_view path);

}  // namespace gatehouse::kernels
