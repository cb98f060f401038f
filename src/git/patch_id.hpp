#pragma once

#include <map>

#include "git/repository.hpp"

namespace gatehouse::git {

/// What a change does to one file, in a form that survives a rebase.
struct FilePatchId {
  /// A hash of the lines added and deleted and of their neighbours, which no clean merge can change.
  uint64_t lines = 0;
  /// The file afterwards; empty if only its mode changed.
  std::string blob;
};

/// By path. Empty for a change that changes nothing.
using PatchId = std::map<std::string, FilePatchId>;

struct CommitPair {
  Oid from;
  Oid to;
};

/// Each commit in `old..tip` with its first parent, following first parents and newest first.
std::vector<CommitPair> first_parent_steps(const Repository& repository, const Oid& tip, const Oid& old);

/// The patch id of each pair, computed with one git process. With `paths`, only those files count.
std::vector<PatchId> patch_ids_of(const Repository& repository, const std::vector<CommitPair>& steps,
                                  const Strings& paths = {});

/// Whether `whole` makes the same change to each file that `part` changes. False if `part` is empty.
bool covers(const PatchId& whole, const PatchId& part);

/// The paths in these patch ids, to narrow a search for them. Empty if there are too many, or if git quoted
/// one.
Strings paths_of(const std::vector<PatchId>& ids);

}  // namespace gatehouse::git
