#pragma once

#include "base/glob.hpp"
#include "git/fork_point.hpp"
#include "git/parents.hpp"
#include "git/reflog.hpp"

namespace gatehouse::git {

/// The branches of a repository, local and remote.
class Branches {
 public:
  struct Ref {
    std::string full_name;
    /// Empty for a local branch.
    std::string remote;
    std::string branch;
    Oid tip;
    std::string upstream;

    std::string display_name() const { return remote.empty() ? branch : concat(remote, '/', branch); }
  };

  /// If `trunk` is empty, it is detected. During a push, `pushed` are the branches that are sent to `remote`.
  Branches(const Repository& repository, const std::string& trunk, const Strings& long_lived,
           const std::string& remote = "", Strings pushed = {});

  /// The branch that a revision such as HEAD or origin/topic names; empty if it names none.
  std::string named_by(std::string_view revision) const;
  /// Whether it is trunk or a long-lived branch: one that pull requests target.
  bool is_mainline(const std::string& branch) const;
  /// Where `head` branched from its parent branch or, if it has none, from trunk. `names` are the local name
  /// of its branch and then the remote one. Nothing if there is no trunk. Throws like require_merge_base.
  std::optional<ForkPoint> fork_of(const Oid& head, const Strings& names) const;

  const std::vector<Ref>& refs() const { return refs_; }
  /// Both give null if there is no such branch. published() prefers the remote of the push, then origin.
  const Ref* local(const std::string& branch) const;
  const Ref* published(const std::string& branch) const;
  /// Whether a remote has the branch, or will have it after the push.
  bool is_published(const std::string& branch) const;
  /// The tip of trunk on each trusted remote; empty if there is no trunk.
  const std::vector<Ref>& trunks() const { return trunks_; }
  /// The one of those that `head` is the fewest commits ahead of; null if there is none.
  const Ref* trunk_of(const Oid& head) const;

 private:
  const Ref* find(std::string_view full_name) const;
  std::optional<ForkPoint> rewritten_parent_of(const std::string& branch, const Oids& own_commits,
                                               const DeclaredParents& declared, Reflogs& reflogs) const;
  std::vector<ForkPoint> parents_of(const Oid& head, const Strings& names, const Oids& own_commits,
                                    const std::string& declared, Reflogs& reflogs) const;

  const Repository& repository_;
  /// Empty unless this is a push.
  std::string remote_;
  Strings pushed_;
  Globs long_lived_;
  std::vector<Ref> refs_;
  /// For each branch, the position in `refs_` of its first remote-tracking ref.
  std::map<std::string, size_t> published_;
  std::string checked_out_;
  std::vector<Ref> trunks_;
  Strings trunk_branches_;
};

}  // namespace gatehouse::git
