#pragma once

// The files that describe the programs to people, shells and editors. The build writes them.

#include "cli/parser.hpp"
#include "policy/node.hpp"

namespace gatehouse::docgen {

using cli::CommandInfo;
using cli::ParameterInfo;

std::string program_manual(const CommandInfo& program);
std::string policy_manual(const Node& schema);

std::string bash_completion(const CommandInfo& program);
std::string zsh_completion(const CommandInfo& program);
std::string fish_completion(const CommandInfo& program);

std::string json_schema(const Node& schema);

}  // namespace gatehouse::docgen
