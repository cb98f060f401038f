#pragma once

#include "agents/act.hpp"
#include "policy/agent.hpp"

namespace gatehouse::agents {

struct Verdict {
  Permission permission = Permission::allow;
  /// For the agent and its user. Empty if there is no objection.
  std::string reason{};
};

/// The strictest verdict on any of `acts`. `project` is a folder of the checkout that the agent was started
/// in.
Verdict judge_acts(const Acts& acts, const fs::path& project);

}  // namespace gatehouse::agents
