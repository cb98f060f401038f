#pragma once

#include <map>
#include <set>

#include "git/repository.hpp"

namespace gatehouse::git {

/// What a local branch's reflog says about it.
struct BranchHistory {
  /// How strongly a commit belongs to the branch rather than to another that has it too.
  enum class Claim { none, fetched, made, cut_at };

  /// The commit that it was created at, unless it was created from its own remote-tracking branch.
  std::optional<Oid> start;
  /// The start is a commit in the middle of another branch, as with `git branch part1 HEAD~2`.
  bool is_cut = false;
  std::set<Oid> made_here;
  std::set<Oid> fetched;
  /// Its tips before a reset. The reset may have moved that work to another branch instead of replacing it.
  std::set<Oid> before_reset;
  bool was_reset = false;
  bool is_recorded = false;

  Claim claim_on(const Oid& commit) const;
  /// Its start, and the commits that it has a claim on.
  Oids known_commits() const;
};

/// Reads each reflog once. A branch without one has an empty history.
class Reflogs {
 public:
  /// The `expected` branches are loaded together with the first that is asked for.
  explicit Reflogs(const Repository& repository, Strings expected = {})
      : repository_(repository), expected_(std::move(expected)) {}

  /// Loads them all with one git process. The branches must exist.
  void load(const Strings& branches);
  const BranchHistory& of(const std::string& branch);

 private:
  const Repository& repository_;
  Strings expected_;
  std::map<std::string, BranchHistory, std::less<>> known_;
};

}  // namespace gatehouse::git
