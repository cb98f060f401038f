#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "git/tree.hpp"

namespace gatehouse::kernels {

using Paths = std::set<std::string>;

/// The files of a commit as a compiler would find them: through symbolic links and inside submodules. It
/// reads git objects and puts nothing on disk. Not thread-safe.
class SourceTree {
 public:
  struct File {
    git::Mode mode = git::Mode::absent;
    git::Oid oid;
    /// The folder of its submodule, with a slash at the end. Empty for the repository's own files.
    std::string_view submodule;
  };

  SourceTree(const git::Repository& repository, const git::Tree& tree);
  SourceTree(const SourceTree&) = delete;
  SourceTree& operator=(const SourceTree&) = delete;

  /// The user's checkout.
  const fs::path& root() const { return repositories_.at("").root(); }
  /// A submodule has an entry of its own only if its commit is not available.
  const std::map<std::string, File>& files() const { return files_; }
  const File* find(const std::string& path) const;
  bool has(const std::string& path) const { return find(path) != nullptr; }
  bool has_folder(const std::string& path) const;
  /// See follow_links().
  std::string resolve(std::string_view path) const;
  /// The same, but empty unless the result is a file of this tree.
  std::string resolve_file(std::string_view path) const;
  /// The paths whose last part is `name`.
  const Views& named(std::string_view name) const;
  /// The folders from which `#include <header>` would find a file.
  Strings folders_providing(const std::string& header) const;
  const Strings& absent_submodules() const { return absent_submodules_; }
  /// The unavailable submodule that `path` lies in, or an empty string.
  std::string absent_submodule(std::string_view path) const;

  /// The texts of these files, with one git process for each repository. A missing file has an empty text.
  Views read(const Strings& paths) const;
  /// The paths that only one of the trees has, or whose content differs.
  Paths differences(const SourceTree& other) const;

 private:
  void add(const git::Repository& repository, const fs::path& user_root, const git::Tree& tree,
           const std::string& prefix);

  /// By File::submodule.
  std::map<std::string, git::Repository> repositories_;
  std::map<std::string, File> files_;
  std::map<std::string, std::string> links_;
  std::unordered_map<std::string_view, Views> by_name_;
  Strings absent_submodules_;
  mutable std::map<git::Oid, std::string> texts_;
};

/// The folder of `path` without a slash at the end, or "." at the root.
std::string parent_of(std::string_view path);
bool is_header(std::string_view path);
/// A source in C or C++.
bool is_host_source(std::string_view path);
/// A header, or a source in C, C++ or CUDA.
bool is_code(std::string_view path);

/// For finding words in C++.
std::string without_comments(std::string_view code);

/// The nodes in `pending`, and all those that `neighbours_of` leads to from there.
template <typename NeighboursOf>
Paths reachable_from(Strings pending, const NeighboursOf& neighbours_of) {
  Paths reached;
  while (!pending.empty()) {
    const auto [node, is_new] = reached.insert(std::move(pending.back()));
    pending.pop_back();
    if (is_new) {
      std::ranges::copy_if(neighbours_of(*node), std::back_inserter(pending),
                           [&reached](const std::string& next) { return !reached.contains(next); });
    }
  }
  return reached;
}

}  // namespace gatehouse::kernels
