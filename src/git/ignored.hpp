#pragma once

#include <map>

#include "base/glob.hpp"
#include "git/tree.hpp"

namespace gatehouse::git {

/// What the .gitignore files of a tree ignore. The user's own exclude files do not count.
class Ignored {
 public:
  Ignored(const Repository& repository, const Tree& tree);

  /// Whether `path` is ignored as a file or as a folder.
  bool matches(const std::string& path) const;

 private:
  /// By folder.
  std::map<std::string, Globs> patterns_;
};

/// Whether this checkout's git ignores a path, counting the user's own exclude files.
bool is_ignored(const Repository& repository, std::string_view path);

}  // namespace gatehouse::git
