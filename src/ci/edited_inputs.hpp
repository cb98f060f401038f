#pragma once

// Finds the config files, ignore files and scripts that a change edits and that a check depends on.

#include <set>

#include "engine/rule.hpp"

namespace gatehouse::ci {

struct EditedInputs {
  /// The id of a rule or a gate.
  std::string check;
  /// The config and ignore files as they would be without the edit, so that the check can run with them.
  std::vector<git::Entry> configs{};
  /// The configs that the check is known to read, and the scripts that a gate runs. Scripts change together
  /// with the code, so only a person can tell whether an edit to one is sound.
  std::set<std::string> paths_to_review{};
};

/// One entry for each check that the policy has on and that can have such files.
std::vector<EditedInputs> find_edited_inputs(const Change& change, const git::Oid& merge_base,
                                             const Policy& policy);

}  // namespace gatehouse::ci
