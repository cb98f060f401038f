#pragma once

#include "engine/rule.hpp"
#include "setup/precommit_import.hpp"

namespace gatehouse::setup {

struct InitialPolicy {
  /// The text of a policy file.
  std::string text;
  /// Its hooks are empty unless the repository has a pre-commit config.
  PrecommitImport imported;
  /// What else the user should know about it, a sentence each.
  Strings messages;
};

/// Looks at the index and the recent history, and writes a policy that passes on them.
InitialPolicy initial_policy(const git::Repository& repository, const Context& context);

}  // namespace gatehouse::setup
