#pragma once

#include <map>

#include "policy/node.hpp"

namespace gatehouse::codegen {

/// The C++ files with a struct for each rule of `schema`, by their paths.
std::map<std::string, std::string> settings_files(const Node& schema);

}  // namespace gatehouse::codegen
