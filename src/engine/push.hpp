#pragma once

#include <string>
#include <vector>

#include "engine/remote_branches.hpp"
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

  /// What is new in `ref`, and the policy to check it against. `cache` may be null.
  std::pair<Change, Policy> change_and_policy(const PushedRef& ref, const Cache* cache);

  /// Asks the remote what it has, after which less may be new. False if that has told nothing more.
  bool ask_remote() { return remote_.ask(); }

 private:
  Change commits_of(const PushedRef& ref, const git::Branches& branches) const;

  const git::Repository& repository_;
  RemoteBranches remote_;
  std::vector<PushedRef> refs_;
  std::shared_ptr<PushInfo> push_info_ = std::make_shared<PushInfo>(PushInfo{remote_.name()});
  /// What the remote has under the pushed refs that are no branches.
  git::Oids other_remote_commits_;
};

}  // namespace gatehouse
