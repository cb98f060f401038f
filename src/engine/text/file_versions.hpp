#pragma once

#include "engine/rule.hpp"
#include "git/diff.hpp"

namespace gatehouse::content {

/// A file as one of a change's commits has it. The head's own version is left out where `Change::files`
/// covers it.
struct CommitFile : git::ChangedFile {
  git::Oid commit;
};

/// Those of all that the change makes public, oldest first.
std::vector<CommitFile> outgoing_files(const Change& change);

/// Those of the change's own commits. There are none where it has no base, as all history would count.
std::vector<CommitFile> intermediate_files(const Change& change);

/// For a finding in one of those.
std::string rewrite_hint(const Change& change, const git::Oid& commit);

/// For a rule that judges only a difference.
Result without_a_base(const RuleInput& input);

/// Lowers the findings in the rule's `fixtures` to warnings.
void warn_in_fixtures(Result& result, const Strings& patterns);

}  // namespace gatehouse::content
