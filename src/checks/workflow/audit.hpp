#pragma once

// Verifies the ledgers of a commit, or of the index, against its files and its history.

#include "checks/workflow/standing.hpp"
#include "engine/rule.hpp"

namespace gatehouse::workflow {

class Audit {
 public:
  Audit(const Change& change, const CheckPolicy& rule, std::string program);

  /// Those that the branch or the commit touches; for a whole tree, all.
  Strings touched_folders() const;
  Strings all_folders() const;
  /// Nothing for a folder that holds no work. Throws Unusable.
  std::optional<Work> open(const std::string& folder) const;
  /// What is wrong with the work, however far it has come.
  std::vector<Finding> faults(const Work& work, const Standing& standing) const;
  /// Under `signed-reviews`, among the approvals that the branch adds.
  std::vector<Finding> unsigned_reviews(const Work& work) const;
  Standing standing_of(const Work& work) const;
  /// Whether the branch has made no move in it, so that other code is no concern of its ledger.
  bool is_old(const Work& work) const;
  /// The paths that the branch changes and that `required-for` names.
  Strings paths_needing_work() const;

 private:
  /// The readable versions of a ledger in these commits.
  std::vector<Ledger> versions_in(const git::Oids& commits, const std::string& path) const;

  const Change& change_;
  const CheckPolicy& rule_;
  std::string program_;
  std::vector<Workflow> workflows_;
  /// Where the branch starts or, where that is not known, the change.
  git::Oids starts_;
  Lazy<std::vector<git::ChangedFile>> changed_;
};

}  // namespace gatehouse::workflow
