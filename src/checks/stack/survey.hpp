#pragma once

#include "checks/stack/stack.hpp"
#include "git/branches.hpp"
#include "git/graph.hpp"
#include "git/patch_id.hpp"
#include "git/scratch_objects.hpp"
#include "github/pull_requests.hpp"
#include "model/change.hpp"
#include "policy/policy.hpp"

namespace gatehouse::stack {

inline constexpr size_t max_slices = 100;

/// Which stack is meant.
struct Request {
  /// Bottom first. With none, it is the stack of `pull` or else of `revision`.
  Strings branches{};
  std::optional<uint32_t> pull{};
  std::string revision = "HEAD";
  std::optional<std::string> trunk{};
  /// A number or a branch.
  std::optional<std::string> reference{};
  /// Null where no pull requests are at hand.
  github::PullRequests* pulls = nullptr;
  std::optional<github::Event> event{};
  const PushInfo* push = nullptr;
  bool is_in_ci = false;
  /// Whether, asked about trunk, it may take the one stack that is written down.
  bool may_leave_trunk = true;
  /// The options that make stack-check read the same pull requests, for hints.
  std::string source_options{};
};

/// What a repository has to say about a request. Each part is asked for once.
class Survey {
 public:
  Survey(const git::Repository& opened, const Policy& in_force, Request asked);

  const git::Repository& repository;
  const Policy& policy;
  const Request request;
  const git::Branches branches;
  git::Reflogs reflogs{repository};
  /// Empty where the stack is taken as GitHub has it. Branches that were named need no tool's word either.
  const git::DeclaredParents declared;

  /// Whether tips are those of the pull requests rather than those of the local branches.
  bool is_remote_view() const { return request.pull.has_value(); }
  /// Commits that `tips` have are not in the graph.
  void leave_out(git::Oids tips);
  git::Graph& graph() { return graph_.value(); }
  /// For trial merges.
  const git::ScratchObjects& scratch() { return scratch_ ? *scratch_ : scratch_.emplace(repository); }

  /// What --reference names, as a slice would be named.
  const std::string& reference_branch() const { return reference_branch_; }
  /// Whether the policy or --reference keeps this branch from being taken for a slice.
  bool is_no_slice(const std::string& branch) const;
  /// The pull request of a branch; null if it has none.
  const github::PullRequest* pull_of(const std::string& branch);
  /// The name that a pull request has as a slice, under which pull_of() then finds it.
  std::string adopt(const github::PullRequest& pull);
  /// With its tip as far as this clone has it. The tip is not in the graph yet.
  Slice slice_named(const std::string& name);
  /// The same, for the tip alone, which is in the graph.
  std::optional<git::Oid> tip_of(const std::string& name);
  /// Empty for a branch that is not local.
  const git::BranchHistory& upbringing_of(const std::string& branch);
  git::BranchHistory::Claim claim_of(const std::string& branch, const git::Oid& commit);
  /// Whether `commit` is in the graph and on the way down from `tip` by first parents.
  bool is_on_spine(const git::Oid& tip, const git::Oid& commit);

  /// What each commit of the slices does, merges apart.
  std::map<git::Oid, git::PatchId> effects;

 private:
  bool is_of_this_branch(const github::PullRequest& pull);
  const git::Branches::Ref* copy_for_push(const std::string& branch);
  std::optional<git::Oid> commit_behind(const std::string& revision);

  Globs no_slices_;
  std::string reference_branch_;
  std::optional<git::Graph> graph_;
  std::optional<git::ScratchObjects> scratch_;
  std::map<std::string, const github::PullRequest*> pulls_;
  std::map<std::string, std::optional<git::Oid>> commits_;
};

}  // namespace gatehouse::stack
