#pragma once

// Verifies the ledgers of a commit, or of the index, against its files and its history.

#include "checks/workflow/standing.hpp"
#include "engine/rule.hpp"
#include "git/diff.hpp"

namespace gatehouse::workflow {

class Audit {
 public:
  Audit(const Change& change, const Policy& policy, std::string program);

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
  /// Whether it had passed every stage before the branch, and so vouches for nothing that the branch does.
  bool had_passed(const Work& work) const;
  /// The paths that the branch changes and that `required-for` names.
  Strings paths_needing_work() const;

 private:
  /// Who has signed the commit that adds the move; empty unless git trusts the signature.
  std::string signer_of(const Work& work, const Move& move) const;

  const Change& change_;
  CheckPolicy rule_;
  std::string program_;
  std::vector<Workflow> workflows_;
  /// Where the branch starts or, where that is not known, the change.
  git::Oids starts_;
  Lazy<std::vector<git::ChangedFile>> changed_;
};

}  // namespace gatehouse::workflow
