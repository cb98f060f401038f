#pragma once

#include "checks/stack/survey.hpp"

namespace gatehouse::stack {

/// Which local branch builds on which, as far as their commits and reflogs tell.
class Lineage {
 public:
  /// Looks only at the branches that are related to `start`.
  Lineage(Survey& survey, const std::string& start);

  Strings members() const;
  /// Empty for a branch that sits on trunk.
  std::string parent_of(const std::string& branch) const;
  /// The branches on trunk that share commits with this one, though nothing says which came first.
  Strings rivals_of(const std::string& branch) const;

 private:
  void keep_related(const std::string& start);
  bool is_backup_of(const std::string& branch, const std::string& other) const;
  void drop_copies(const std::string& start);
  bool is_rebased_from(const std::string& branch, const git::Oid& commit, const std::string& other) const;
  bool builds_on(const std::string& branch, const std::string& other) const;

  Survey& survey_;
  git::Graph& graph_;
  std::map<std::string, git::Oid> tips_;
};

}  // namespace gatehouse::stack
