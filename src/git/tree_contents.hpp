#pragma once

#include <map>
#include <mutex>
#include <span>

#include "git/tree.hpp"

namespace gatehouse::git {

/// Every file of a commit or, without one, of the index.
std::vector<Entry> list_entries(const Repository& repository, const std::optional<Oid>& commit);

/// What a Tree knows: a commit that is read as far as needed, and edits on top of it. Without a commit, the
/// edits are all there is.
class Tree::Contents {
 public:
  explicit Contents(std::vector<Entry> entries);
  Contents(const Repository& repository, const Oid& base, std::vector<const Entry*> edits,
           std::shared_ptr<const void> owner);

  const std::vector<Entry>& entries();
  void preload(const std::set<std::string_view>& folders);
  const Entry* find(std::string_view path);
  bool has_folder(std::string_view folder);
  Views paths_in(std::string_view folder);

 private:
  using Edits = std::span<const Entry* const>;

  /// A tree object. It is parsed only when needed, as most lookups are for a config file that is not there.
  struct Folder {
    Oid tree;
    std::string content;
    std::optional<std::vector<Entry>> entries{};
  };

  /// Null if the commit has no such folder.
  Folder* read_folder(std::string_view folder);
  /// The edits whose paths start with `prefix`.
  Edits edits_at(std::string_view prefix) const;
  /// What the commit has directly in a folder, sorted. A subfolder's path ends in a slash.
  const std::vector<Entry>& base_folder(std::string_view folder);

  std::optional<Repository> repository_;
  Oid base_;
  /// Sorted by path.
  std::vector<const Entry*> edits_;
  std::shared_ptr<const void> owner_;

  std::recursive_mutex mutex_;
  std::optional<std::vector<Entry>> entries_;
  std::map<std::string, Folder, std::less<>> base_folders_;
};

}  // namespace gatehouse::git
