#pragma once

#include <set>
#include <unordered_map>

#include "git/repository.hpp"

namespace gatehouse::git {

/// The commits of some branches that are not on trunk, held in memory so that ancestry queries start no
/// process.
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

  /// Starts the git process for the next add() of any graph.
  static void prepare(const Repository& repository);

  /// Loads their history with one git process, or with none if all are loaded. The commits must exist.
  void add(const Oids& tips);
  /// A copy in which the history of `old` counts as trunk. Those commits must be loaded.
  Graph without(const Oids& old) const;
  /// Null for a commit of trunk. Valid until the next add().
  const Commit* find(const Oid& commit) const;
  /// The commits of `tip` that are not on trunk, parents first.
  const Oids& history(const Oid& tip) const;
  /// The same, following only first parents, newest first.
  Oids first_parent_history(const Oid& tip) const;
  /// Whether `commit` is in history(tip), so it is false for a commit on trunk.
  bool reaches(const Oid& tip, const Oid& commit) const;
  /// The commits of trunk that `tip` builds on.
  Oids trunk_bases(const Oid& tip) const;
  /// The loaded commits that reach `commit`, including itself.
  Oids descendants(const Oid& commit) const;
  /// Equal for commits that are connected outside trunk.
  size_t component_of(const Oid& commit) const;

 private:
  size_t root_of(size_t position) const;

  const Repository* repository_;
  Oids trunk_;
  std::set<Oid> requested_;
  /// Parents first.
  std::vector<Commit> commits_;
  std::unordered_map<std::string, size_t> positions_;
  /// For each position, those of its children.
  std::vector<std::vector<size_t>> children_;
  /// A union-find forest over the positions.
  std::vector<size_t> union_parents_;
  mutable std::unordered_map<std::string, Oids> histories_;
};

}  // namespace gatehouse::git
