#pragma once

#include "checks/stack/lineage.hpp"

namespace gatehouse::stack {

/// The parent and the children of a branch: by a stack tool, else by its pull request, else by ancestry.
class Kinship {
 public:
  struct Tie {
    /// Empty for trunk.
    std::string parent;
    /// What says so, for a person.
    std::string source;
  };

  Kinship(Survey& survey, const Trunk& trunk, std::string start)
      : survey_(survey), trunk_(trunk), start_(std::move(start)) {}

  const Tie& tie_of(const std::string& branch);
  Strings children_of(const std::string& branch);
  /// See Lineage::rivals_of. None unless the branch's place was guessed.
  Strings rivals_of(const std::string& branch);

 private:
  Tie find_tie(const std::string& branch);
  std::string parent_by_pull(const std::string& branch, const github::PullRequest& pull);
  std::string held_pull_request(const git::Oid& tip, const github::PullRequest& own);
  bool is_child(const github::PullRequest& pull, const github::PullRequest* parent);
  bool is_trunk(const std::string& branch) const {
    return branch == trunk_.branch || survey_.branches.is_mainline(branch);
  }
  const Lineage& lineage();

  Survey& survey_;
  const Trunk& trunk_;
  std::string start_;
  std::optional<Lineage> lineage_;
  std::map<std::string, Tie> ties_;
  std::multimap<git::Oid, std::string> branches_by_tip_;
};

}  // namespace gatehouse::stack
