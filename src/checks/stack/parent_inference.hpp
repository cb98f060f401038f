#pragma once

#include "checks/stack/context.hpp"

namespace gatehouse::stack {

/// Infers which local branch builds on which, from their commits and reflogs.
class ParentInference {
 public:
  /// Considers only the branches that are related to `start`.
  ParentInference(StackContext& context, const std::string& start);

  Strings branches() const;
  /// Empty for a branch that builds directly on trunk.
  std::string parent_of(const std::string& branch) const;
  /// The other branches on trunk that share commits with this one, where nothing shows which came first.
  Strings unordered_with(const std::string& branch) const;

 private:
  void keep_related(const std::string& start);
  bool is_backup_of(const std::string& branch, const std::string& other) const;
  void drop_copies(const std::string& start);
  bool is_rebased_from(const std::string& branch, const git::Oid& commit, const std::string& other) const;
  bool builds_on(const std::string& branch, const std::string& other) const;

  StackContext& context_;
  git::Graph& graph_;
  std::map<std::string, git::Oid> tips_;
};

}  // namespace gatehouse::stack
