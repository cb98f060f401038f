#pragma once

#include <map>

#include "base/glob.hpp"
#include "git/tree.hpp"

namespace gatehouse::git {

/// What the .gitignore files of a tree leave out. One machine's own lists play no part.
class Ignored {
 public:
  Ignored(const Repository& repository, const Tree& tree);

  /// As a file or as a folder.
  bool holds(const std::string& path) const;

 private:
  /// By folder.
  std::map<std::string, Globs> patterns_;
};

/// Whether this checkout's git ignores a path, by all its lists.
bool is_ignored(const Repository& repository, std::string_view path);

}  // namespace gatehouse::git
