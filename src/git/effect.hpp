#pragma once

#include <map>

#include "git/repository.hpp"

namespace gatehouse::git {

/// What a change does to one file, in a form that survives a rebase.
struct FileEffect {
  /// A hash of the lines added and deleted and of their neighbours, which no clean merge can change.
  uint64_t lines = 0;
  /// The file afterwards; empty if only its mode changed.
  std::string blob;
};

/// By path. Empty for a change that changes nothing.
using Effect = std::map<std::string, FileEffect>;

struct Step {
  Oid from;
  Oid to;
};

/// How `tip` has come about since it had `old`, by first parents and newest first.
std::vector<Step> first_parent_steps(const Repository& repository, const Oid& tip, const Oid& old);

/// The effect of each step between two commits, through one process. With `paths`, only on those.
std::vector<Effect> effects_of(const Repository& repository, const std::vector<Step>& steps,
                               const Strings& paths = {});

/// Whether `whole` does to each file of `part` what `part` does. False if that is nothing.
bool covers(const Effect& whole, const Effect& part);

/// The paths of these effects, to narrow a search for them; none if that would not be safe or short.
Strings paths_of(const std::vector<Effect>& effects);

}  // namespace gatehouse::git
