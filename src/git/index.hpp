#pragma once

#include <string>
#include <vector>

#include "git/tree.hpp"

namespace gatehouse::git {

/// Whether the index is one that git built for `commit -a` or `commit PATH`, and discards on a refusal.
bool index_is_provisional();

/// A commit of the index on top of HEAD. No ref points at it, and the index is not written.
Oid commit_index(const Repository& repository);

enum class Since { index, head };
/// The tracked paths whose working files differ. The index is not refreshed.
Strings edited_paths(const Repository& repository, Since since);

/// Whether `git add` would convert the line endings of this file.
bool stores_crlf_as_lf(const Repository& repository, const std::string& path);

struct NewContent {
  Entry entry;
  std::string content;
};

/// Replaces the staged content of all these files, or of none.
void stage(const Repository& repository, const std::vector<NewContent>& files);

}  // namespace gatehouse::git
