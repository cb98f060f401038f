#pragma once

#include "model/result.hpp"
#include "policy/policy.hpp"

namespace gatehouse::setup {

/// Adds the hook in `programs` to the project settings of these agents, or of none if one cannot take it.
/// With no `programs`, takes it out. Returns what was done, a sentence each.
Strings wire_agents(const git::Repository& repository, const Strings& names,
                    const std::optional<fs::path>& programs);

/// The agents whose settings have the hook.
Strings wired_agents(const fs::path& root);

/// For `doctor`. Nothing where neither the policy nor any settings speak of agents.
std::vector<Finding> examine_agents(const fs::path& root, const Policy& policy);

}  // namespace gatehouse::setup
