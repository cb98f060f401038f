#pragma once

// Installs a policy's pinned tools, and maintains their versions and their lock file.

#include "exec/context.hpp"
#include "policy/policy.hpp"

namespace gatehouse::setup {

/// One environment that a policy asks for.
struct PolicyEnvironment {
  /// The tool, or the formatter or linter that has packages of its own.
  std::string name;
  PackageSet packages;
  /// It belongs to a linter that runs only on request.
  bool is_optional = false;
};

std::vector<PolicyEnvironment> environments_of(const Policy& policy);

/// Installs all that can be installed, and then throws Blocked if anything could not.
void install_tools(const Policy& policy, Context context);

/// Adds the missing entries to the lock file in `root`, and removes those that are not needed. Returns
/// sentences that say what has changed, and what could not be looked up.
Strings update_lock(const fs::path& root, const Context& context);

/// Raises the pins of these packages or tools, or else all pins, and the versions in the lock file. The
/// policy's other text stays as it is. Nothing is written if anything fails.
Strings update_tools(const fs::path& root, const Strings& names, const Context& context);

}  // namespace gatehouse::setup
