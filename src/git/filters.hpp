#pragma once

// Between what git stores and what it writes to the working tree: filters, `ident` and encodings.

#include <set>

#include "git/repository.hpp"

namespace gatehouse::git {

/// Those of `paths` that differ between the two in more than their line endings.
std::set<std::string> filtered_paths(const Repository& repository, const Strings& paths);

/// What `git add` would store for a working file. It is left in the repository as a loose object.
std::string cleaned(const Repository& repository, const std::string& path, std::string_view working);
/// What `git checkout` would write.
std::string smudged(const Repository& repository, const std::string& path, std::string_view stored);

}  // namespace gatehouse::git
