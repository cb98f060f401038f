#pragma once

#include "engine/rule.hpp"

namespace gatehouse::setup {

struct InitialPolicy {
  /// The text of a policy file.
  std::string text;
  /// What the user should know about it, a sentence each.
  Strings messages;
};

/// Looks at the index and the recent history, and writes a policy that passes on them.
InitialPolicy initial_policy(const git::Repository& repository, const Context& context);

}  // namespace gatehouse::setup
