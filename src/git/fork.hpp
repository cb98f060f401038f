#pragma once

// Where a branch left the one that its pull request goes into.

#include "base/error.hpp"
#include "base/glob.hpp"
#include "git/repository.hpp"

namespace gatehouse::git {

struct Fork {
  Oid commit;
  /// The branch that was left, as a person would name it.
  std::string from;
};

/// Two commits have no history in common.
struct Unrelated : Blocked {
  using Blocked::Blocked;
};

/// The command that gives a shallow clone every branch with all its history.
std::string unshallow_command(const Repository& repository);

/// The merge base. Throws Blocked if there is none, or if a shallow clone may be hiding a later one.
Oid require_merge_base(const Repository& repository, const Oid& base, const Oid& head);

/// The branches of a repository, local and remote.
class Branches {
 public:
  /// `trunk` may be empty, as in a policy. At a push, `pushed` are the branches that go to `remote`.
  Branches(const Repository& repository, const std::string& trunk, const Strings& long_lived,
           const std::string& remote = "", Strings pushed = {});

  /// The branch that a revision such as HEAD or origin/topic names; empty if it names none.
  std::string named_by(std::string_view revision) const;
  /// Whether pull requests go into this branch rather than come from it.
  bool is_mainline(const std::string& branch) const;
  /// Where `head` left its parent branch or else trunk. `names` are what its branch is called, first here and
  /// then on the remote. Nothing if there is no trunk; throws as require_merge_base does.
  std::optional<Fork> fork_of(const Oid& head, const Strings& names) const;

 private:
  struct Ref {
    std::string full_name;
    /// Empty for a local branch.
    std::string remote;
    std::string branch;
    Oid tip;
    std::string upstream;

    std::string shown() const { return remote.empty() ? branch : concat(remote, '/', branch); }
  };

  const Ref* find(std::string_view full_name) const;
  bool is_published(const std::string& branch) const;
  std::vector<Fork> parents_of(const Oid& head, const Strings& names, const Oids& own_commits) const;

  const Repository& repository_;
  bool is_push_;
  Strings pushed_;
  Globs long_lived_;
  std::vector<Ref> refs_;
  std::string checked_out_;
  /// Their tips.
  std::vector<Fork> trunks_;
  Strings trunk_branches_;
};

}  // namespace gatehouse::git
