#pragma once

// Helpers for the rules that check files.

#include "engine/rule.hpp"

namespace gatehouse {

/// A file as one commit of a change has it. The head's version is left out if `Change::files` covers it.
struct CommitFile : git::ChangedFile {
  git::Oid commit;
};

/// The files of every commit that the change publishes, oldest first.
std::vector<CommitFile> outgoing_files(const Change& change);

/// The files of the change's own commits. Empty without a base, because all history would count.
std::vector<CommitFile> intermediate_files(const Change& change);

/// The hint for a finding in such a file.
std::string rewrite_hint(const Change& change, const git::Oid& commit);

/// The result of a rule that needs a base, for a change that has none.
Result skipped_without_base(const RuleInput& input);

/// Lowers the findings in the paths that match `fixtures` to warnings.
void warn_in_fixtures(Result& result, const Strings& fixtures);

template <typename File>
git::Oids oids_of(const std::vector<File>& files) {
  return transformed<git::Oids>(files, &git::Entry::oid);
}

}  // namespace gatehouse
