#pragma once

#include "git/diff.hpp"

namespace gatehouse::git {

struct SeriesStep {
  std::string branch;
  std::string message;
  std::vector<FilePair> files;
};

/// Commits each step on top of the previous one, starting at `base`, and creates either all the branches or
/// none. The steps must add up to `head`. Returns the commits. It changes no existing ref, and neither the
/// index nor a working file.
Oids create_series(const Repository& repository, const Oid& base, const Oid& head,
                   const std::vector<SeriesStep>& steps);

}  // namespace gatehouse::git
