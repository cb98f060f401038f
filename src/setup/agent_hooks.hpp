#pragma once

#include "model/result.hpp"
#include "policy/policy.hpp"

namespace gatehouse::setup {

/// Adds the hook in `programs` to the project settings of these agents, or changes nothing if that fails for
/// one. With no `programs`, removes the hook. Returns what was done, a sentence each.
Strings update_agent_hooks(const git::Repository& repository, const Strings& names,
                           const std::optional<fs::path>& programs);

/// The agents whose settings have the hook.
Strings agents_with_hook(const fs::path& root);

/// For `doctor`. Empty if the policy does not limit agents and none has the hook.
std::vector<Finding> check_agents(const fs::path& root, const Policy& policy);

/// Whether an agent's settings name the hook in this folder of programs.
bool agents_call(const fs::path& root, const fs::path& programs);

}  // namespace gatehouse::setup
