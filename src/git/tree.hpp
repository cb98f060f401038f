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

/// A file that a path of a tree leads to.
struct FoundFile : Entry {
  /// Set if the file is no object of this repository.
  std::optional<std::string> foreign_content{};

  std::string read(const Repository& repository) const {
    return foreign_content ? *foreign_content : repository.read({oid}).front();
  }
};

/// Every path of a commit or of the index, in git's order.
class Tree {
 public:
  Tree() = default;
  /// With no commit, the index that git is about to commit.
  Tree(const Repository& repository, const std::optional<Oid>& commit);

  const std::vector<Entry>& entries() const { return entries_; }
  const Entry* find(std::string_view path) const;
  /// Whether `path` is an entry, or a folder that holds one.
  bool has(const std::string& path) const;
  /// The file at `path`, through symbolic links and into submodules. Throws Blocked if it lies in a submodule
  /// that has not been fetched.
  std::optional<FoundFile> find_file(const Repository& repository, const std::string& path) const;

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
