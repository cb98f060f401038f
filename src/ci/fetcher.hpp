#pragma once

#include "git/repository.hpp"

namespace gatehouse::ci {

/// Fetches from a remote what a checkout for CI lacks. No local branch or working file changes.
class Fetcher {
 public:
  Fetcher(const git::Repository& repository, std::string remote)
      : repository_(repository), remote_(std::move(remote)) {}

  /// These give nothing if the remote has no such thing either.
  std::optional<git::Oid> find(const git::Oid& commit);
  /// As the remote has it now or, if that cannot be asked, as it was last seen.
  std::optional<git::Oid> tip_of(const std::string& branch);
  /// A revision as a user names it. What is here already is not fetched again.
  std::optional<git::Oid> find_named(const std::string& revision);
  /// The value, or else it throws Blocked, saying that `what` is missing.
  git::Oid required(const std::optional<git::Oid>& commit, std::string_view what) const;

  /// The merge base, with all commits since. Throws as git::require_whole_range does.
  git::Oid connect(const git::Oid& base, const git::Oid& head);
  /// All the history of one commit.
  void complete(const git::Oid& head);
  /// Every branch, with all its history.
  void complete_branches();

 private:
  std::string copy_of(std::string_view branch) const { return concat("refs/remotes/", remote_, '/', branch); }
  bool fetch(const Strings& options, const Strings& wanted);
  [[noreturn]] void give_up(std::string_view cause) const;

  const git::Repository& repository_;
  std::string remote_;
  /// Why the last fetch failed.
  std::string failure_;
};

}  // namespace gatehouse::ci
