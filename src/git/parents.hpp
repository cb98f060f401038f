#pragma once

#include <map>

#include "git/repository.hpp"

namespace gatehouse::git {

/// What a stacking tool has recorded about a branch.
struct DeclaredParent {
  std::string parent;
  /// "gh-stack", "git-town", "git-machete" or "gh".
  std::string tool;
  /// The parent's tip when the branch was last rebased onto it.
  std::optional<Oid> base{};
  bool is_merged = false;
  /// The parent is the stack's trunk.
  bool is_bottom = false;

  /// A hint that says how to give `branch` another parent with this tool.
  std::string reparent_hint(const std::string& branch, const std::string& new_parent) const;
};

/// By branch.
using DeclaredParents = std::map<std::string, DeclaredParent>;

/// Where several tools know a branch, the first in the list above wins. Throws Blocked for a state file that
/// cannot be read.
DeclaredParents declared_parents(const Repository& repository);

}  // namespace gatehouse::git
