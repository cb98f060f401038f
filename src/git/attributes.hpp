#pragma once

#include <map>

#include "git/repository.hpp"

namespace gatehouse::git {

/// Maps each attribute to "set", "unset" or its value.
using Attributes = std::map<std::string, std::string>;

/// The paths of all .gitattributes files that could apply to `paths`.
Strings attribute_files_for(const Strings& paths);

/// The attributes that `files` (contents by path) give to each of `paths`. The working tree and the index are
/// ignored. The files are passed in because git before 2.40 cannot read attributes from a commit.
std::vector<Attributes> resolve_attributes(const Repository& repository,
                                           const std::map<std::string, std::string>& files,
                                           const Strings& paths);

}  // namespace gatehouse::git
