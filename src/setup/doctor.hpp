#pragma once

#include "engine/rule.hpp"

namespace gatehouse::setup {

/// One result each for git, the hooks, the formatters, the toolchain, the GPU and the gates. Anything that
/// the policy needs and this machine lacks is `blocked`, with the remedy.
Report run_doctor(const git::Repository& repository, const Policy& policy, Context context);

}  // namespace gatehouse::setup
