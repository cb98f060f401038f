#pragma once

#include "checks/stack/survey.hpp"

namespace gatehouse::stack {

/// The hints that put a slice back on its parent. None may lose work, or move a branch that is no slice.
class Restack {
 public:
  Restack(Survey& survey, const Stack& stack, size_t position);

  /// Puts its own commits, and the slices that build on them, on its parent or else on trunk.
  std::string on_parent() const;
  /// Moves the slices below to the newer versions of their commits that it has.
  std::string parents_up() const;

 private:
  bool has_merge(const Slice& slice) const;
  /// "git", or "git -C <folder>" for a branch that another worktree has checked out.
  std::string git_for(const Slice& slice) const;
  /// `command` in a checkout of the slice, and pushed if there is no local branch.
  std::string in_checkout(const std::string& command) const;
  std::string rebase_with_children(const std::string& range) const;

  Survey& survey_;
  const git::Graph& graph_;
  const Stack& stack_;
  size_t position_;
  const Slice& slice_;
};

}  // namespace gatehouse::stack
