#pragma once

#include "checks/stack/stack.hpp"
#include "git/branches.hpp"
#include "git/graph.hpp"
#include "git/scratch_objects.hpp"
#include "github/pull_requests.hpp"
#include "model/change.hpp"
#include "policy/policy.hpp"
#include "settings/stack.hpp"

namespace gatehouse::stack {

/// Says which stack to check.
struct Request {
  /// Bottom first. If there are none, it is the stack of `pull`, or else that of `revision`.
  Strings branches{};
  std::optional<uint32_t> pull{};
  std::string revision = "HEAD";
  std::optional<std::string> trunk{};
  /// The number or the branch of the reference.
  std::optional<std::string> reference{};
  /// Null if only branches are checked.
  std::shared_ptr<github::PullRequests> pulls{};
  std::optional<github::Event> event{};
  const PushInfo* push = nullptr;
  bool is_in_ci = false;
  /// If `revision` is not a slice, as on trunk, look for a single stack that a tool or a file records.
  bool searches_from_trunk = true;
  /// The arguments that make stack-check find the same stack again, for hints.
  std::string arguments{};

  /// In GitHub Actions, selects the pull request of the event. If `head` is given, it must be that one's
  /// head.
  void use_actions_event(const std::optional<git::Oid>& head = std::nullopt);
  /// Sets `pulls` from the file that the settings name, or else from GitHub if they or the request call for
  /// it.
  void open_pulls(const git::Repository& repository, const StackSettings& settings);
};

/// The branches, commits and pull requests that discovery and the checks share. Each is loaded only once.
class StackContext {
 public:
  StackContext(const git::Repository& in_repository, const Policy& in_policy, Request in_request);

  const git::Repository& repository;
  const Policy& policy;
  const StackSettings settings;
  const Request request;
  const git::Branches branches;
  git::Reflogs reflogs{repository};
  /// What stacking tools have recorded. It is empty if the request names the branches or a pull request.
  const git::DeclaredParents recorded_parents;
  /// For each commit of the slices that is not a merge.
  std::map<git::Oid, git::PatchId> patch_ids;

  /// Whether the slices end at the heads of the pull requests, rather than at the local branches.
  bool uses_pull_request_tips() const { return request.pull.has_value(); }
  /// Starts a new graph, which leaves out the history of these commits.
  void set_trunk_tips(git::Oids tips) { graph_.emplace(repository, std::move(tips)); }
  git::Graph& graph() { return graph_.value(); }
  /// For trial merges.
  const git::ScratchObjects& scratch() { return scratch_ ? *scratch_ : scratch_.emplace(repository); }
  /// Where `tip` left trunk. Throws Blocked if a shallow clone hides that.
  git::Oid fork_point(const Trunk& trunk, const git::Oid& tip);
  /// Whether `commit` is in the graph, and reachable from `tip` by first parents.
  bool is_first_parent_ancestor(const git::Oid& tip, const git::Oid& commit) {
    return includes(graph().first_parent_history(tip), commit);
  }

  /// The slice name of what --reference names.
  const std::string& reference_branch() const { return reference_branch_; }
  /// Whether `not-slices` or --reference says that the branch is not a slice.
  bool is_excluded(const std::string& branch) const {
    return branch == reference_branch_ || not_slices_.matches(branch);
  }
  /// Each is null if the branch has none.
  const git::DeclaredParent* recorded_parent(const std::string& branch) const;
  const github::PullRequest* pull_of(const std::string& branch);
  /// Gives a pull request its name as a slice, under which pull_of() then finds it.
  std::string register_pull(const github::PullRequest& pull);
  /// The slice with its tip and its pull request. The tip is not added to the graph.
  Slice slice_named(const std::string& name);
  /// Only the tip, which is added to the graph.
  std::optional<git::Oid> tip_of(const std::string& name);
  /// Empty for a branch that is not local.
  const git::BranchHistory& reflog_of(const std::string& branch);
  git::BranchHistory::Claim claim_of(const std::string& branch, const git::Oid& commit) {
    return reflog_of(branch).claim_on(commit);
  }
  /// The hint that changes the parent which a tool or else the pull request records; empty if neither does.
  std::string reparent_hint(const std::string& branch, const std::string& new_parent);

 private:
  bool matches_branch(const github::PullRequest& pull) const;
  const git::Branches::Ref* ref_at_push(const std::string& branch);
  std::optional<git::Oid> resolve(const std::string& revision);

  Globs not_slices_{settings.not_slices};
  std::string reference_branch_;
  std::optional<git::Graph> graph_;
  std::optional<git::ScratchObjects> scratch_;
  std::map<std::string, const github::PullRequest*> pulls_;
  std::map<std::string, std::optional<git::Oid>> commits_;
};

}  // namespace gatehouse::stack
