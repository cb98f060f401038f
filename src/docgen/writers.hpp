#pragma once

// The files that describe the programs to people, shells and editors. The build writes them.

#include "docgen/command_tree.hpp"
#include "policy/node.hpp"

namespace gatehouse::docgen {

std::string program_manual(const Outline& program);
std::string policy_manual(const Node& schema);

std::string bash_completion(const Outline& program);
std::string zsh_completion(const Outline& program);
std::string fish_completion(const Outline& program);

std::string json_schema(const Node& schema);

}  // namespace gatehouse::docgen
