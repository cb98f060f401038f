#include "checks/stack/parent_resolver.hpp"
#include "checks/stack/discovery.hpp"

namespace gatehouse::stack {
namespace {

constexpr std::string_view by_ancestry = "ancestry";

}  // namespace

const ParentResolver::Parent& ParentResolver::parent_of(const std::string& branch) {
  if (const auto known = parents_.find(branch); known != parents_.end()) {
    return known->second;
  }
  Parent parent;
  if (const git::DeclaredParent* recorded = context_.recorded_parent(branch)) {
    parent = {recorded->parent, recorded->tool};
  } else if (const github::PullRequest* pull = context_.pull_of(branch)) {
    parent = {parent_by_pull(branch, *pull), "pull requests"};
  } else if (!context_.uses_pull_request_tips()) {
    parent = {inference_->parent_of(branch), std::string(by_ancestry)};
  }
  parent.branch = is_trunk(parent.branch) ? "" : parent.branch;
  return parents_[branch] = parent;
}

/// The nearest branch that ends in the history of `tip` and has an open pull request.
std::string ParentResolver::nearest_contained_pull(const git::Oid& tip, const github::PullRequest& own) {
  if (branches_by_tip_.empty()) {
    for (const git::Branches::Ref& ref : context_.branches.refs()) {
      branches_by_tip_.emplace(ref.tip, ref.branch);
    }
    for (const github::PullRequest* pull : context_.request.pulls->known()) {
      branches_by_tip_.emplace(pull->head_commit.value_or(git::Oid()), pull->head);
    }
  }
  const git::Oids history = context_.graph().history(tip);
  for (size_t i = history.size(); i-- > 0;) {
    Strings ending_here;
    for (auto [entry, end] = branches_by_tip_.equal_range(history[i]); history[i] != tip && entry != end;
         ++entry) {
      const github::PullRequest* pull = is_trunk(entry->second) || context_.is_excluded(entry->second)
                                            ? nullptr
                                            : context_.pull_of(entry->second);
      const bool is_merged_child =
          pull != nullptr && pull->base == own.head && !context_.is_first_parent_ancestor(tip, history[i]);
      if (pull != nullptr && pull->is_open() && !is_merged_child && !looks_like_reference(*pull) &&
          context_.tip_of(entry->second) == history[i]) {
        ending_here.push_back(entry->second);
      }
    }
    if (!ending_here.empty()) {
      return includes(ending_here, own.base) ? own.base : ending_here.front();
    }
  }
  return "";
}

/// The base of the pull request, unless the commits show that this base is wrong.
std::string ParentResolver::parent_by_pull(const std::string& branch, const github::PullRequest& pull) {
  const auto tip = pull.is_open() && !looks_like_reference(pull) ? context_.tip_of(branch) : std::nullopt;
  if (!tip) {
    return pull.base;
  }
  const std::string nearest = nearest_contained_pull(*tip, pull);
  const auto base = is_trunk(pull.base) ? std::nullopt : context_.tip_of(pull.base);
  const bool is_reordered = base && base != tip && context_.is_first_parent_ancestor(*base, *tip);
  const bool skips_one =
      !nearest.empty() &&
      (is_trunk(pull.base) || (base && context_.graph().reaches(*context_.tip_of(nearest), *base)));
  return is_reordered || skips_one ? nearest : pull.base;
}

/// Whether a pull request into a slice belongs to the stack. `parent` is the slice's pull request, if any.
bool ParentResolver::is_child(const github::PullRequest& pull, const github::PullRequest* parent) {
  if (pull.state == github::PullRequest::State::closed) {
    return !pull.is_from_fork && context_.pull_of(pull.head) == &pull &&
           std::ranges::any_of(context_.request.pulls->into(pull.head), &github::PullRequest::is_open);
  }
  // If it was merged before the parent was opened, it went into an earlier branch of the same name.
  return pull.is_open() ||
         (parent != nullptr && (pull.merged_at.empty() || pull.merged_at >= parent->created_at));
}

Strings ParentResolver::children_of(const std::string& branch) {
  Strings candidates;
  for (const auto& [child, recorded] : context_.recorded_parents) {
    // git-town keeps its record of a branch that has been deleted.
    if (recorded.parent == branch && (recorded.tool != "git-town" || context_.tip_of(child))) {
      candidates.push_back(child);
    }
  }
  const github::PullRequest* own = context_.pull_of(branch);
  if (context_.request.pulls != nullptr && (own == nullptr || !own->is_from_fork)) {
    const auto pulls = context_.request.pulls->into(branch);
    for (size_t i = pulls.size(); i-- > 0;) {
      if (is_child(*pulls[i], own)) {
        add_missing(candidates, {context_.register_pull(*pulls[i])});
      }
    }
    // After a reordering, the base of its own pull request may now be its child.
    if (own != nullptr && !is_trunk(own->base)) {
      add_missing(candidates, {own->base});
    }
  }
  if (!context_.uses_pull_request_tips() && !context_.recorded_parents.contains(branch)) {
    add_missing(candidates, inference_->branches());
  }
  std::erase_if(candidates, [&](const std::string& child) {
    return context_.is_excluded(child) || parent_of(child).branch != branch;
  });
  // If there are several, a child that contains the parent's tip is more likely to be the next slice.
  if (const auto tip = candidates.size() > 1 ? context_.tip_of(branch) : std::nullopt) {
    std::stable_partition(candidates.begin(), candidates.end(), [&](const std::string& child) {
      const auto theirs = context_.tip_of(child);
      return theirs && context_.graph().reaches(*theirs, *tip);
    });
  }
  return candidates;
}

Strings ParentResolver::unordered_with(const std::string& branch) {
  return parent_of(branch).source == by_ancestry ? inference_->unordered_with(branch) : Strings{};
}

}  // namespace gatehouse::stack
