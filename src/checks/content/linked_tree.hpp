#pragma once

#include "base/lazy.hpp"
#include "git/ignored.hpp"

namespace gatehouse::content {

/// A tree as a checkout shows it, with all its symbolic links read at once.
class LinkedTree {
 public:
  /// `unknown` is within a submodule or ignored by git, and so may well exist.
  enum class Place { present, missing, outside, unknown };

  struct Destination {
    Place place;
    /// With links followed.
    std::string path;
  };

  LinkedTree(const git::Repository& repository, const git::Tree& tree);

  const git::Tree& tree() const { return tree_; }
  /// `path` is from the root, and may hold "..".
  Destination follow(std::string_view path) const;
  bool has(std::string_view path) const { return follow(path).place == Place::present; }
  const std::string& target_of(const std::string& link) const { return targets_->at(link); }

 private:
  const git::Tree& tree_;
  Lazy<std::map<std::string, std::string>> targets_;
  Lazy<git::Ignored> ignored_;
};

}  // namespace gatehouse::content
