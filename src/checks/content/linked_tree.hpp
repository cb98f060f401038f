#pragma once

#include "base/lazy.hpp"
#include "git/ignored.hpp"

namespace gatehouse {

/// Resolves paths in a tree as a checkout would. All symbolic links are read at once, on first use.
class LinkedTree {
 public:
  /// `unknown` is inside a submodule or ignored by git, so it may well exist.
  enum class Place { present, missing, outside, unknown };

  struct Destination {
    Place place;
    /// With links followed.
    std::string path;
  };

  LinkedTree(const git::Repository& repository, const git::Tree& tree);

  const git::Tree& tree() const { return tree_; }
  /// `path` is relative to the root, and may contain "..".
  Destination follow(std::string_view path) const;
  bool has(std::string_view path) const { return follow(path).place == Place::present; }
  const std::string& target_of(const std::string& link) const { return targets_->at(link); }

 private:
  const git::Tree& tree_;
  Lazy<std::map<std::string, std::string>> targets_;
  Lazy<git::Ignored> ignored_;
};

}  // namespace gatehouse
