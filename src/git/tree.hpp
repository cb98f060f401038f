#pragma once

#include <optional>
#include <string>
#include <vector>

#include "git/repository.hpp"

namespace gatehouse::git {

enum class Mode { absent = 0, file = 0100644, executable = 0100755, symlink = 0120000, submodule = 0160000 };

struct Entry {
  std::string path;
  Mode mode = Mode::absent;
  Oid oid;

  bool is_file() const { return mode == Mode::file || mode == Mode::executable; }
};

/// Every path of a commit or of the index, in git's order.
class Tree {
 public:
  Tree() = default;
  /// With no commit, the index that git is about to commit.
  Tree(const Repository& repository, const std::optional<Oid>& commit);

  const std::vector<Entry>& entries() const { return entries_; }
  const Entry* find(std::string_view path) const;
  /// The file that `path` leads to through symbolic links, if that lies inside the tree.
  const Entry* find_file(const Repository& repository, std::string_view path) const;

 private:
  std::vector<Entry> entries_;
};

/// `relative` as seen from the folder of `path`, both within a tree.
std::string path_beside(std::string_view path, std::string_view relative);

struct ChangedFile : Entry {
  /// The file's content in each base that has it, through renames.
  Oids previous;
};

/// The paths in which `head` (or the index) differs from every base, deleted ones included.
std::vector<ChangedFile> changed_files(const Repository& repository, const Oids& bases,
                                       const std::optional<Oid>& head);

}  // namespace gatehouse::git
