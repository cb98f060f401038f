#pragma once

// The files that a change edits, and that tell a check how to judge it.

#include <set>

#include "engine/rule.hpp"

namespace gatehouse::ci {

struct EditedInputs {
  /// The id of a rule or a gate.
  std::string check;
  /// Config and ignore files, each as it would be without the edit. The check can run with those versions.
  std::map<std::string, git::Entry> configs{};
  /// Scripts that a gate runs. They belong with the code, so only a person can judge an edit.
  std::set<std::string> scripts{};
  /// False for a gate that is not known to run a linter, and so may not read `configs` at all.
  bool is_sure = true;
};

/// An entry for each check of `policy` that has such a file among the edits since `start`.
std::vector<EditedInputs> edited_inputs(const Change& change, const git::Oid& start, const Policy& policy);

}  // namespace gatehouse::ci
