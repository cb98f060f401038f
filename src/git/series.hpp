#pragma once

#include "git/diff.hpp"

namespace gatehouse::git {

struct SeriesStep {
  std::string branch;
  std::string message;
  std::vector<FilePair> files;
};

/// Commits each step on the one before, from `base` on, and creates all the branches or none. The steps must
/// add up to `head`. Returns the commits. No existing ref, nor the index or a working file, is written.
Oids create_series(const Repository& repository, const Oid& base, const Oid& head,
                   const std::vector<SeriesStep>& steps);

}  // namespace gatehouse::git
