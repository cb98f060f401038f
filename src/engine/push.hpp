#pragma once

#include <future>
#include <string>
#include <vector>

#include "engine/remote_branches.hpp"
#include "exec/context.hpp"
#include "model/change.hpp"
#include "policy/policy.hpp"

namespace gatehouse {

struct PushedRef {
  /// The name on the remote. The local side may be any expression, such as HEAD~1.
  std::string name;
  std::string local_side;
  /// A commit, or an annotated tag, a tree or a blob.
  git::Oid object;
  /// What that leads to, if it is a commit.
  std::optional<git::Oid> commit;
  /// What the remote has there now, if anything and if this repository has it too.
  std::optional<git::Oid> remote_commit;
};

/// What git tells a pre-push hook.
class Push {
 public:
  Push(const git::Repository& repository, std::string remote, std::string url, std::string_view hook_input);

  /// Without deletions.
  const std::vector<PushedRef>& refs() const { return refs_; }

  /// What is new in `ref`, and the policy to check it against. `context` gives the cache.
  std::pair<Change, Policy> change_and_policy(const PushedRef& ref, const Context& context);

  /// Asks the remote what it has, after which less may be new. False if that has told nothing more.
  bool ask_remote();

 private:
  /// The commits of all pushed refs that are new to a mainline, or to any other ref.
  struct NewCommits {
    /// Those that no hook has checked yet.
    git::Graph unchecked;
    /// Those that the remote lacks, if they may be more.
    std::optional<git::Graph> outgoing;
  };
  /// What the refs share whose policies name the same mainlines.
  struct Shared {
    std::shared_ptr<const git::Branches> branches;
    std::optional<NewCommits> for_mainlines{};
    std::optional<NewCommits> for_others{};
  };

  Policy policy_of(const git::Oid& commit);
  Shared& shared_under(const Policy& policy);
  NewCommits find_new_commits(const git::Branches& branches, bool is_mainline) const;
  Change commits_of(const PushedRef& ref, Shared& shared) const;

  const git::Repository& repository_;
  std::shared_future<std::string> branch_listing_;
  RemoteBranches remote_;
  std::vector<PushedRef> refs_;
  std::shared_ptr<PushInfo> push_info_ = std::make_shared<PushInfo>(PushInfo{remote_.name()});
  /// What the remote has under the pushed refs that are no branches.
  git::Oids other_remote_commits_;
  /// With the ids of the files that it was read from.
  std::optional<std::pair<std::string, Policy>> last_policy_;
  /// By trunk and the long-lived branches.
  std::map<std::pair<std::string, Strings>, Shared> shared_;
};

}  // namespace gatehouse
