#pragma once

#include <set>
#include <unordered_map>

#include "git/repository.hpp"

namespace gatehouse::git {

/// The commits that some branches have and trunk has not, so that ancestry costs no process.
class Graph {
 public:
  struct Commit {
    Oid oid;
    Oids parents;
    int64_t committed = 0;
    int64_t authored = 0;
    std::string subject;

    /// Amending, rebasing and cherry-picking keep both.
    bool is_version_of(const Commit& other) const {
      return authored == other.authored && subject == other.subject;
    }
  };

  Graph(const Repository& repository, Oids trunk) : repository_(&repository), trunk_(std::move(trunk)) {}

  /// Takes one process, or none if all are known. The commits must exist.
  void add(const Oids& tips);
  /// Null for a commit of trunk. Valid until the next add().
  const Commit* find(const Oid& commit) const;
  /// What `tip` has and trunk has not, parents first.
  const Oids& history(const Oid& tip) const;
  /// The same by first parents alone, newest first.
  Oids first_parent_history(const Oid& tip) const;
  /// False also for a commit of trunk.
  bool reaches(const Oid& tip, const Oid& commit) const;
  /// The commits of trunk that `tip` builds on.
  Oids trunk_bases(const Oid& tip) const;
  /// Equal for commits that are connected outside trunk.
  size_t component_of(const Oid& commit) const;

 private:
  size_t root_of(size_t position) const;

  const Repository* repository_;
  Oids trunk_;
  std::set<Oid> asked_;
  /// Parents first.
  std::vector<Commit> commits_;
  std::unordered_map<std::string, size_t> positions_;
  /// A union-find forest over the positions.
  std::vector<size_t> union_parents_;
  mutable std::unordered_map<std::string, Oids> histories_;
};

}  // namespace gatehouse::git
