#pragma once

#include "cache/cache.hpp"
#include "git/branches.hpp"

namespace gatehouse {

/// What the remote of a push has already, as far as this repository has it too.
class RemoteBranches {
 public:
  using Tips = std::map<std::string, git::Oid>;

  RemoteBranches(const git::Repository& repository, std::string remote, std::string url)
      : repository_(repository), remote_(std::move(remote)), url_(std::move(url)) {}

  const std::string& name() const { return remote_; }

  /// What git says that the remote has under a branch that is pushed. It is not known if the branch is new,
  /// or if this repository lacks the tip.
  void add_report(const std::string& branch, git::Oid tip, bool is_known);

  /// Believes the remote-tracking copies of trunk and the long-lived branches, unless they may describe
  /// another place, as after `git remote set-url`; then it asks. Any other branch may have been deleted since
  /// it was fetched, and counts only once the remote has been asked. `cache` may be null.
  void find(const git::Branches& branches, const Cache* cache);

  /// Connects. False if that fails or has been tried before.
  bool ask();

  const Tips& branches() const { return tips_; }
  const git::Oids& tags() const { return tags_; }

 private:
  struct Report {
    git::Oid tip;
    bool is_known = false;
  };

  void take_reports();

  const git::Repository& repository_;
  std::string remote_;
  std::string url_;
  std::map<std::string, Report> reports_;
  /// Without those that a report contradicts.
  std::optional<Tips> tracked_;
  Tips tips_;
  git::Oids tags_;
  bool was_asked_ = false;
};

}  // namespace gatehouse
