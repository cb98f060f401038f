#pragma once

#include <mutex>

#include "base/glob.hpp"
#include "base/lazy.hpp"
#include "git/fork_point.hpp"
#include "git/graph.hpp"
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

  /// git's list of the branches, which the constructor reads.
  static std::string list(const Repository& repository);

  /// If `trunk` is empty, it is detected. During a push, `pushed` are the branches that are sent to `remote`.
  Branches(const Repository& repository, const std::string& trunk, const Strings& long_lived,
           const std::string& remote = "", const Strings& pushed = {})
      : Branches(list(repository), repository, trunk, long_lived, remote, pushed) {}
  Branches(std::string_view listing, const Repository& repository, const std::string& trunk,
           const Strings& long_lived, const std::string& remote, const Strings& pushed);

  /// The branch that a revision such as HEAD or origin/topic names; empty if it names none.
  std::string named_by(std::string_view revision) const;
  /// Whether it is trunk or a long-lived branch: one that pull requests target.
  bool is_mainline(const std::string& branch) const;
  /// Where `head` branched from its parent branch or, if it has none, from trunk. `names` are the local name
  /// of its branch and then the remote one. Nothing if there is no trunk. Throws like require_merge_base.
  std::optional<ForkPoint> fork_of(const Oid& head, const Strings& names) const;

  /// Where `head` left each trunk that a remote has.
  Oids published_forks(const Oid& head) const;

  /// Loads the history that fork_of() needs for `head`.
  void preload(const Oid& head) const;
  /// The history of `tips` back to `old`. It is taken from what has been loaded, if that reaches far enough.
  Graph graph_between(const std::set<Oid>& old, const Oids& tips) const;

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
  /// What the searches for forks share. A push of many branches would otherwise ask git again for each.
  struct History {
    std::mutex mutex;
    std::optional<Graph> graph;
    std::multimap<Oid, size_t> refs_by_tip;
    Lazy<DeclaredParents> declared;
    std::optional<Reflogs> reflogs;
  };

  /// Every branch and `tips`, back to trunk.
  const Graph& graph_with(Oids tips) const;
  /// The merge base of trunk and `head`, if the graph leaves no doubt about it.
  std::optional<Oid> plain_fork_of(const Oid& head) const;
  /// The branches that contain `commit` and may be the parent of the branch with these names.
  std::vector<const Ref*> possible_parents(const Oid& commit, const Strings& names) const;
  const Ref* find(std::string_view full_name) const;
  std::optional<ForkPoint> rewritten_parent_of(const std::string& branch, const Oids& own_commits,
                                               Reflogs& reflogs) const;
  std::vector<ForkPoint> parents_of(const Oid& head, const Strings& names, const Oids& own_commits,
                                    Reflogs& reflogs) const;

  const Repository& repository_;
  /// Empty unless this is a push.
  std::string remote_;
  std::set<std::string> pushed_;
  Globs long_lived_;
  std::vector<Ref> refs_;
  /// For each branch, the position in `refs_` of its first remote-tracking ref.
  std::map<std::string, size_t> published_;
  std::string checked_out_;
  std::vector<Ref> trunks_;
  Strings trunk_branches_;
  std::unique_ptr<History> history_ = std::make_unique<History>();
};

}  // namespace gatehouse::git
