#pragma once

#include "agents/operation.hpp"
#include "base/lazy.hpp"
#include "policy/agent.hpp"

namespace gatehouse::agents {

struct Verdict {
  Permission permission = Permission::allow;
  /// For the agent and its user. Empty if the operation is allowed.
  std::string reason{};
};

/// What a verdict needs to know about a checkout. Most commands need none of it, so git is asked on first
/// use.
struct Checkout {
  fs::path root;
  Lazy<Policy> policy;
  /// git's config files and hooks folders.
  Lazy<std::vector<fs::path>> hook_paths;
  /// The tracked files at or below some paths.
  std::function<Strings(const Strings&)> tracked_paths;
  std::function<bool(std::string_view)> is_ignored;
};

Verdict check_operation(const Operation& operation, const Checkout& checkout);

/// The strictest verdict of any checkout that the operations concern. `project` is a folder of the checkout
/// that the agent was started in.
Verdict check_operations(const Operations& operations, const fs::path& project);

}  // namespace gatehouse::agents
