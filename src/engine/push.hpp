#pragma once

#include <string>
#include <vector>

#include "engine/change.hpp"
#include "policy/policy.hpp"

namespace gatehouse {

struct PushedRef {
  /// The name on the remote. The local side may be any expression, such as HEAD~1.
  std::string name;
  std::string local_side;
  git::Oid commit;
  /// What the remote has there now, if anything and if this repository has it too.
  std::optional<git::Oid> remote_commit;
};

/// What git tells a pre-push hook.
class Push {
 public:
  Push(const git::Repository& repository, std::string remote, std::string_view hook_input);

  /// Without deletions, notes, and tags on anything but a commit: they bring in no code.
  const std::vector<PushedRef>& refs() const { return refs_; }
  /// The commits of `ref` that no remote is known to have, and the policy that judges them.
  std::pair<Change, Policy> examine(const PushedRef& ref) const;
  /// Asks the remote what it has, and says whether that includes commits of this repository.
  bool consult_remote(const std::string& url);

 private:
  const git::Repository& repository_;
  std::string remote_;
  std::vector<PushedRef> refs_;
  std::shared_ptr<Sending> sending_ = std::make_shared<Sending>(Sending{remote_});
  git::Oids remote_commits_;
};

}  // namespace gatehouse
