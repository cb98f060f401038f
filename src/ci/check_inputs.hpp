#pragma once

// The files that a change edits, and that tell a check how to judge it.

#include <set>

#include "engine/rule.hpp"

namespace gatehouse::ci {

struct EditedInputs {
  /// The id of a rule or a gate.
  std::string check;
  /// Config and ignore files. The check can run with their old versions.
  std::set<std::string> configs{};
  /// Scripts that a gate runs. They belong with the code, so only a person can judge an edit.
  std::set<std::string> scripts{};
};

/// An entry for each check of `policy` that has such a file among the edits since `start`.
std::vector<EditedInputs> edited_inputs(const Change& change, const git::Oid& start, const Policy& policy);

}  // namespace gatehouse::ci
