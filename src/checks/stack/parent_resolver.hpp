#pragma once

#include "checks/stack/parent_inference.hpp"

namespace gatehouse::stack {

/// Finds the parent and the children of a branch: from a stacking tool, else from its pull request, and else
/// by inference from the commits.
class ParentResolver {
 public:
  struct Parent {
    /// Empty for trunk.
    std::string branch;
    /// Where this came from, for the report.
    std::string source;
  };

  /// Inference considers only the branches that are related to `start`.
  ParentResolver(StackContext& context, const Trunk& trunk, const std::string& start)
      : context_(context),
        trunk_(trunk),
        inference_([&context, start] { return ParentInference(context, start); }) {}

  const Parent& parent_of(const std::string& branch);
  Strings children_of(const std::string& branch);
  /// See ParentInference::unordered_with. Empty unless the parent of the branch was inferred.
  Strings unordered_with(const std::string& branch);

 private:
  std::string parent_by_pull(const std::string& branch, const github::PullRequest& pull);
  std::string nearest_contained_pull(const git::Oid& tip, const github::PullRequest& own);
  bool is_child(const github::PullRequest& pull, const github::PullRequest* parent);
  bool is_trunk(const std::string& branch) const {
    return branch == trunk_.branch || context_.branches.is_mainline(branch);
  }

  StackContext& context_;
  const Trunk& trunk_;
  Lazy<ParentInference> inference_;
  std::map<std::string, Parent> parents_;
  std::multimap<git::Oid, std::string> branches_by_tip_;
};

}  // namespace gatehouse::stack
