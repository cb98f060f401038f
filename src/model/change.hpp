#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/lazy.hpp"
#include "git/branches.hpp"
#include "git/diff.hpp"
#include "git/fork_point.hpp"
#include "git/history.hpp"

namespace gatehouse {

/// The branches of a push, which the changes of all its refs share.
struct PushInfo {
  struct Ref {
    /// Its name on the remote.
    std::string branch;
    /// Any expression, such as refs/heads/topic or HEAD~1.
    std::string local_side;
    git::Oid commit;
    std::optional<git::Oid> remote_commit;
  };

  std::string remote;
  std::vector<Ref> refs{};

  Strings branches() const;
  /// By its name here or on the remote; null if it is not pushed.
  const Ref* find(const std::string& branch, const git::Branches& all) const;
};

/// What becomes of a pull request if GitHub squashes it into one commit.
struct SquashInfo {
  enum class Use { never, possibly, always };

  Use use = Use::possibly;
  /// Whether the commit gets the title as its subject, and the description as its body.
  bool takes_title = true;
  bool takes_description = true;
};

/// What a pull request says. What is not at hand is not checked.
struct PullRequestInfo {
  /// The tip of the branch that it goes into, or that its stack does.
  git::Oid base;
  std::optional<uint32_t> number{};
  std::optional<std::string> title{};
  std::optional<std::string> description{};
  Strings labels{};
  std::string author{};
  bool is_draft = false;
  SquashInfo squash{};

  /// The first of `wanted` that it has, in any letter case; empty if none.
  std::string label_among(const Strings& wanted) const;
};

/// What the remote of a push has of the pushed ref.
struct RemoteState {
  /// Nothing for a new ref, or if this repository lacks the commit.
  std::optional<git::Oid> old_tip;
  /// Where the head left each trunk that a remote has.
  Lazy<git::Oids> trunk_forks;
};

/// What is checked. It is made of git objects only, never of working files; git is asked on first use.
struct Change {
  enum class Kind {
    /// The message of a commit that git is about to make.
    message,
    /// The index against the commits that it would follow.
    staged,
    /// Commits that exist.
    range,
    /// Every file, old or new.
    whole_tree,
  };

  Kind kind = Kind::range;
  Lazy<git::Repository> repository;
  /// What is already in any of these is old. engine/base.hpp says what else a check may compare with.
  git::Oids bases;
  /// Nothing for the index.
  std::optional<git::Oid> head;
  std::vector<git::Commit> commits;
  /// At a push that sends more than `commits`, all that it sends: also what only another remote has.
  std::optional<std::vector<git::Commit>> outgoing;
  /// The annotated tags that a push sends with the head.
  std::vector<git::Tag> tags;
  Lazy<git::Tree> tree;
  Lazy<git::ChangedFiles> files;
  /// Only at a push.
  std::optional<RemoteState> remote;
  /// Where the whole pull request starts, published commits and all. Nothing where there is none to speak of.
  Lazy<std::optional<git::ForkPoint>> fork;

  /// What the user calls the head or, at push, its branch on the remote. Empty for a tag.
  std::string head_name;
  /// Null unless a branch is pushed.
  std::shared_ptr<PushInfo> push;
  std::optional<PullRequestInfo> pull_request;
  /// The commits arrive by the merge of a pull request, where they have been checked.
  Lazy<bool> is_from_pull_request;
  /// Each commit is reviewed by itself, as in Gerrit.
  bool is_reviewed_by_commit = false;
  /// The hints are for someone who has the head checked out, whatever is checked out here.
  bool is_for_author = false;

  /// The commits whose content becomes public.
  const std::vector<git::Commit>& outgoing_commits() const { return outgoing ? *outgoing : commits; }
};

}  // namespace gatehouse
