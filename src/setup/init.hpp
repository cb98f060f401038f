#pragma once

#include "engine/rule.hpp"

namespace gatehouse::setup {

struct Proposal {
  /// The text of a policy file.
  std::string policy;
  /// What the user should know about it, a sentence each.
  Strings remarks;
};

/// Looks at the index and the recent history, and writes a policy that passes on them.
Proposal propose_policy(const git::Repository& repository, const Context& context);

}  // namespace gatehouse::setup
