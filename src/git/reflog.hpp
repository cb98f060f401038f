#pragma once

#include <map>
#include <set>

#include "git/repository.hpp"

namespace gatehouse::git {

/// What a local branch's reflog says about it.
struct BranchHistory {
  /// How strongly a commit belongs to the branch rather than to another that has it too.
  enum class Claim { none, fetched, made, cut_at };

  /// Where it was branched off, unless that was from its own copy on a remote.
  std::optional<Oid> start;
  /// The start was picked from within another branch, as with `git branch part1 HEAD~2`.
  bool is_cut = false;
  std::set<Oid> made_here;
  std::set<Oid> fetched;
  /// What it held before a reset, which may have handed the work to another branch rather than replaced it.
  std::set<Oid> before_reset;
  bool was_reset = false;
  bool is_recorded = false;

  Claim claim_on(const Oid& commit) const;
  /// Its start, and those that it has a claim on.
  Oids known_commits() const;
};

/// Reads each reflog once. A branch with none has an empty upbringing.
class Reflogs {
 public:
  explicit Reflogs(const Repository& repository) : repository_(repository) {}

  /// Through one process. The branches must exist.
  void load(const Strings& branches);
  const BranchHistory& of(const std::string& branch);

 private:
  const Repository& repository_;
  std::map<std::string, BranchHistory, std::less<>> known_;
};

}  // namespace gatehouse::git
