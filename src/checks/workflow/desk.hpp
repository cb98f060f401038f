#pragma once

// Makes moves: judges the commit that is checked out, and writes the ledger in the working tree.

#include "checks/workflow/standing.hpp"
#include "engine/rule.hpp"

namespace gatehouse::workflow {

class Desk {
 public:
  /// `change` is all of HEAD.
  Desk(const Change& change, const Policy& policy, const Context& context);

  /// The folders of the works in the working tree.
  Strings folders() const;
  /// The one of that name or, for none, the only one that is unfinished. Throws UsageError.
  std::string folder_named(const std::string& name) const;

  /// `workflow` may be empty if the policy has only one.
  Report start(const std::string& name, const std::string& workflow, const Move& wish) const;
  /// A work that has landed is held against today's code only if it `is_named`.
  Result status(const std::string& folder, bool is_named) const;
  /// `wish` has what the user says: the kind, the identity and so on. The rest is found out.
  Report make(const std::string& folder, const Move& wish) const;

 private:
  /// Throws Unusable also if the ledger has lost moves that the branch has committed.
  Work open(const std::string& folder) const;
  /// Where the branch starts, and its commits that change the ledger.
  git::Oids history_of(const std::string& folder) const;
  Standing standing_of(const Work& work) const;
  Move completed(const Work& work, const Move& wish) const;
  /// Edits that a reader of the working tree would take for part of what is judged.
  std::vector<Finding> uncommitted(const Work& work) const;
  std::vector<Finding> obstacles_to(const Work& work, const Move& move) const;
  std::optional<Finding> way_to_parent(const Work& work) const;
  void store(const std::string& folder, const Ledger& ledger) const;
  Result conclude(const Work& work, std::vector<Finding> findings) const;

  const Change& change_;
  const git::Repository& repository_;
  const Policy& policy_;
  const Context& context_;
  std::vector<Workflow> workflows_;
};

}  // namespace gatehouse::workflow
