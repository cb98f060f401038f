#pragma once

#include "engine/rule.hpp"

namespace gatehouse::setup {

/// A result each for git, the hooks, the formatters, the toolchain and the GPU. What the policy needs and
/// this machine lacks is `blocked`, with its remedy.
Report examine_machine(const git::Repository& repository, const Policy& policy, const Context& context);

}  // namespace gatehouse::setup
