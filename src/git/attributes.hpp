#pragma once

#include <map>

#include "git/repository.hpp"

namespace gatehouse::git {

/// "set", "unset" or a value, by the attribute's name.
using Attributes = std::map<std::string, std::string>;

/// Where the .gitattributes files would be that apply to `paths`.
Strings attribute_files_for(const Strings& paths);

/// The attributes that `files` (contents by path) give to each of `paths`. The working tree and the index
/// play no part; git 2.39 cannot read attributes from a commit.
std::vector<Attributes> attributes_under(const Repository& repository,
                                         const std::map<std::string, std::string>& files,
                                         const Strings& paths);

}  // namespace gatehouse::git
