#pragma once

#include "git/repository.hpp"

namespace gatehouse::ci {

/// Fetches the commits that a CI checkout lacks. It changes no local branch and no working file.
class Fetcher {
 public:
  Fetcher(const git::Repository& repository, std::string remote)
      : repository_(repository), remote_(std::move(remote)) {}

  /// These three give nothing if the remote does not have it either.
  std::optional<git::Oid> find_commit(const git::Oid& commit);
  /// The current tip on the remote or, if the fetch fails, the last one that was fetched.
  std::optional<git::Oid> find_branch(const std::string& branch);
  /// A revision that a user has typed. One that exists locally is not fetched again.
  std::optional<git::Oid> find_revision(const std::string& revision);
  /// Returns the commit, or throws Blocked with a message that says that `what` is missing.
  git::Oid require(const std::optional<git::Oid>& commit, std::string_view what) const;

  /// Deepens the clone until it has the merge base and every commit since. Throws like
  /// git::require_complete_range.
  git::Oid merge_base(const git::Oid& base, const git::Oid& head);
  /// The same, but gives nothing for unrelated histories.
  std::optional<git::Oid> find_merge_base(const git::Oid& base, const git::Oid& head);
  void fetch_history(const git::Oid& head);
  /// Every branch, with all its history. A failure is left for the code that needs a branch to report.
  void fetch_all_branches() { fetch("--unshallow", {"+refs/heads/*:" + tracking_ref("*")}); }

 private:
  std::string tracking_ref(std::string_view branch) const {
    return concat("refs/remotes/", remote_, '/', branch);
  }
  /// `depth_option` applies only to a shallow clone.
  bool fetch(const char* depth_option, const Strings& refspecs);
  [[noreturn]] void fail(std::string_view cause) const;

  const git::Repository& repository_;
  std::string remote_;
  /// Why the last fetch failed, if it did.
  std::optional<std::string> error_;
};

}  // namespace gatehouse::ci
