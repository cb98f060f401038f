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

/// How `tip` has come about since it had `old`, by first parents and newest first.
std::vector<CommitPair> first_parent_steps(const Repository& repository, const Oid& tip, const Oid& old);

/// The effect of each step between two commits, through one process. With `paths`, only on those.
std::vector<PatchId> patch_ids_of(const Repository& repository, const std::vector<CommitPair>& steps,
                                  const Strings& paths = {});

/// Whether `whole` does to each file of `part` what `part` does. False if that is nothing.
bool covers(const PatchId& whole, const PatchId& part);

/// The paths of these effects, to narrow a search for them; none if that would not be safe or short.
Strings paths_of(const std::vector<PatchId>& effects);

}  // namespace gatehouse::git
