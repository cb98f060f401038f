#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/lazy.hpp"
#include "git/branches.hpp"
#include "git/difference.hpp"
#include "git/fork.hpp"
#include "git/history.hpp"

namespace gatehouse {

namespace github {
class PullRequests;
}

/// The branches of a push, which the changes of all its refs share.
struct Sending {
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
  /// Kept here by the first rule that reads them.
  std::shared_ptr<github::PullRequests> pull_requests{};

  Strings branches() const;
  /// By its name here or on the remote; null if it is not pushed.
  const Ref* find(const std::string& branch, const git::Branches& all) const;
};

/// What a pull request says. What is not at hand is not judged.
struct Proposal {
  /// The tip of the branch that it goes into, or that its stack does.
  git::Oid base;
  std::optional<uint32_t> number{};
  std::optional<std::string> title{};
  std::optional<std::string> description{};
  Strings labels{};
  std::string author{};
  bool is_draft = false;

  /// The first of `wanted` that it has, in any letter case; empty if none.
  std::string label_among(const Strings& wanted) const;
  /// "bots" stands for every account that GitHub marks as one.
  bool is_by_one_of(const Strings& logins) const;
};

/// The `from` of a fork at a push that is no pull request.
constexpr std::string_view published_fork = "what the remote has";

/// What is judged. It is made of git objects only, never of working files; git is asked on first use.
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
  /// What is already in any of these is old.
  git::Oids bases;
  /// Nothing for the index.
  std::optional<git::Oid> head;
  std::vector<git::Commit> commits;
  /// At a push that sends more than `commits`, all that it sends: also what only another remote has.
  std::optional<std::vector<git::Commit>> outgoing;
  /// The annotated tags that a push sends with the head.
  std::vector<git::Tag> tags;
  Lazy<git::Tree> tree;
  Lazy<std::vector<git::ChangedFile>> files;
  /// A gate is left out if its inputs are the same here. Nothing where no gate may be left out.
  Lazy<std::optional<git::Oid>> gate_base;
  /// What a build is compared with: `bases` or, at push, the ref's old tip and where it left trunk.
  Lazy<git::Oids> build_bases;
  /// Where the whole pull request starts, published commits and all. Nothing where there is none to speak of.
  Lazy<std::optional<git::Fork>> fork;

  /// What the user calls the head or, at push, its branch on the remote. Empty for a tag.
  std::string head_name;
  /// Null unless a branch is pushed.
  std::shared_ptr<Sending> push;
  std::optional<Proposal> proposal;
  /// The hints are for someone who has the head checked out, whatever is checked out here.
  bool is_for_author = false;

  /// With no repository, `paths` and `exclude` cannot leave the message out.
  static Change of_message(std::string message, bool in_repository);
  /// With no `bases`, against the parents that a commit would get.
  static Change of_index(const git::Repository& repository, std::optional<git::Oids> bases = std::nullopt);
  static Change of_range(const git::Repository& repository, const git::Oid& head, git::Range range);
  /// With no `head`, the index.
  static Change of_whole_tree(const git::Repository& repository, const std::optional<git::Oid>& head);

  /// The commits whose content becomes public.
  const std::vector<git::Commit>& outgoing_commits() const { return outgoing ? *outgoing : commits; }

  /// What tests and benchmarks are compared with: the fork or, where none can be told, `gate_base`.
  std::optional<git::Oid> start() const;
  /// How to have `gatehouse fix` mend these files. `program` is how the user can call gatehouse.
  std::string fix_hint(const Strings& paths, std::string_view program) const;
  /// How to get at the message of one of `commits`; empty for a pending one.
  std::string reword_hint(const git::Commit& commit) const;
};

/// This branch since it left `base`. Throws Blocked if the two have no common history here.
Change change_since(const git::Repository& repository, const git::Oid& base, const std::string& base_name,
                    const git::Oid& head);

}  // namespace gatehouse
