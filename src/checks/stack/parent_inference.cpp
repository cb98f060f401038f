#include "checks/stack/parent_inference.hpp"

namespace gatehouse::stack {
namespace {

using Claim = git::BranchHistory::Claim;

/// An amended parent may share no commit with its child, so that only its reflog shows the relation. Reading
/// every reflog would take too long, but such a parent is among the branches with the most recent commits.
constexpr size_t recent_branches = 32;
constexpr size_t max_related_branches = 4 * max_slices;

bool is_named_like_backup(const std::string& branch) {
  const std::string name = lower(branch);
  return std::ranges::any_of(runs_of(name, is_letter), [](std::string_view word) {
    return is_one_of(word, "backup bak old orig save tmp");
  });
}

}  // namespace

ParentInference::ParentInference(StackContext& context, const std::string& start)
    : context_(context), graph_(context.graph()) {
  const PushInfo* push = context.request.push;
  for (const git::Branches::Ref& ref : context.branches.refs()) {
    // At a push, only a branch that the remote has or receives can be the base of a pull request.
    if (ref.remote.empty() && !context.branches.is_mainline(ref.branch) && !context.is_excluded(ref.branch) &&
        (push == nullptr || context.branches.is_published(ref.branch))) {
      tips_.emplace_hint(tips_.end(), ref.branch, ref.tip);
    }
  }
  if (const auto tip = context.slice_named(start).tip) {
    tips_[start] = *tip;
  }
  auto all = transformed<git::Oids>(tips_, [](const auto& entry) { return entry.second; });
  graph_.add(all);
  std::erase_if(tips_, [this](const auto& entry) { return graph_.find(entry.second) == nullptr; });
  if (!tips_.contains(start)) {
    tips_.clear();
    return;
  }
  keep_related(start);
  drop_copies(start);
}

/// Keeps the branches that are connected to `start` through shared commits, now or according to the reflogs.
void ParentInference::keep_related(const std::string& start) {
  struct Candidate {
    const std::string* branch;
    size_t component;
    int64_t committed;
  };
  std::vector<Candidate> newest_first;
  newest_first.reserve(tips_.size());
  for (const auto& [branch, tip] : tips_) {
    newest_first.push_back({&branch, graph_.component_of(tip), graph_.find(tip)->committed});
  }
  std::stable_sort(newest_first.begin(), newest_first.end(),
                   [](const auto& a, const auto& b) { return a.committed > b.committed; });
  std::set<size_t> components{graph_.component_of(tips_.at(start))};
  Strings loaded;
  for (size_t known = 0; std::exchange(known, components.size()) < components.size();) {
    loaded = context_.branches.local(start) != nullptr ? Strings{start} : Strings{};
    for (const Candidate& candidate : newest_first) {
      if (*candidate.branch != start &&
          loaded.size() <
              (components.contains(candidate.component) ? max_related_branches : recent_branches)) {
        loaded.push_back(*candidate.branch);
      }
    }
    context_.reflogs.load(loaded);
    for (const std::string& branch : loaded) {
      std::set<size_t> own{graph_.component_of(tips_.at(branch))};
      for (const git::Oid& commit : context_.reflogs.of(branch).known_commits()) {
        if (graph_.find(commit) != nullptr) {
          own.insert(graph_.component_of(commit));
        }
      }
      if (std::ranges::any_of(own,
                              [&components](size_t component) { return components.contains(component); })) {
        components.merge(own);
      }
    }
  }
  std::map<std::string, git::Oid> related{{start, tips_.at(start)}};
  for (const std::string& branch : loaded) {
    if (components.contains(graph_.component_of(tips_.at(branch)))) {
      related.emplace(branch, tips_.at(branch));
    }
  }
  tips_ = std::move(related);
}

/// A branch with no commit of its own may be a backup. It may also be a slice that was marked with `git
/// branch`.
bool ParentInference::is_backup_of(const std::string& branch, const std::string& other) const {
  const git::Oid& tip = tips_.at(branch);
  const git::Oid& original = tips_.at(other);
  const git::BranchHistory& reflog = context_.reflogs.of(branch);
  if (!reflog.made_here.empty() || reflog.fetched.contains(tip) ||
      context_.claim_of(other, tip) == Claim::none) {
    return false;
  }
  const auto is_second_child = [&](const auto& third) {
    return third.second != tip && graph_.reaches(third.second, tip) &&
           !graph_.reaches(third.second, original) && !graph_.reaches(original, third.second);
  };
  return !graph_.reaches(original, tip) || is_named_like_backup(branch) ||
         (!reflog.is_cut && !context_.branches.is_published(branch) &&
          std::ranges::any_of(tips_, is_second_child));
}

/// Drops backups. Where several branches point at one commit, it keeps only one of them.
void ParentInference::drop_copies(const std::string& start) {
  const auto preference = [&](const std::string& branch) {
    return std::tuple(branch == start && !context_.is_excluded(start), branch != start,
                      context_.recorded_parents.contains(branch), context_.branches.is_published(branch),
                      context_.claim_of(branch, tips_.at(branch)) == Claim::made);
  };
  const auto is_copy_of = [&](const std::string& branch, const std::string& other) {
    const git::Oid& tip = tips_.at(branch);
    if (other == start && context_.is_excluded(start)) {
      return false;
    }
    if (tip == tips_.at(other)) {
      return preference(branch) < preference(other) ||
             (preference(branch) == preference(other) && other < branch);
    }
    return branch != start && is_backup_of(branch, other);
  };
  const Strings all = branches();
  auto copies = filtered<Strings>(all, [&](const std::string& branch) {
    return std::ranges::any_of(all, [&](const std::string& other) { return is_copy_of(branch, other); });
  });
  std::erase_if(tips_, [&copies](const auto& entry) { return includes(copies, entry.first); });
}

Strings ParentInference::branches() const {
  return transformed<Strings>(tips_, [](const auto& entry) { return entry.first; });
}

/// `branch` contains a present or past tip of `other`. That makes `other` its parent only if `branch` did not
/// get that commit by merging a child or an unrelated branch.
bool ParentInference::builds_on(const std::string& branch, const std::string& other) const {
  for (const git::Oid& commit : graph_.first_parent_history(tips_.at(branch))) {
    const Claim theirs = context_.claim_of(other, commit);
    const Claim ours = context_.claim_of(branch, commit);
    if (commit == tips_.at(other) || theirs > ours) {
      return true;
    }
    if (graph_.reaches(tips_.at(other), commit)) {
      return theirs == ours;
    }
  }
  return false;
}

/// Whether `commit` of `branch` is a new version of a commit of `other`, at which `branch` was created.
bool ParentInference::is_rebased_from(const std::string& branch, const git::Oid& commit,
                                      const std::string& other) const {
  const std::optional<git::Oid>& start = context_.reflog_of(branch).start;
  return start && graph_.reaches(tips_.at(other), *start) && !graph_.reaches(tips_.at(branch), *start) &&
         graph_.find(commit)->is_version_of(*graph_.find(*start)) &&
         (tips_.at(other) == *start || context_.claim_of(other, *start) != Claim::none);
}

std::string ParentInference::parent_of(const std::string& branch) const {
  const auto own = tips_.find(branch);
  if (own == tips_.end()) {
    return "";
  }
  const git::Oid& tip = own->second;
  const git::Oids& history = graph_.history(tip);
  for (size_t i = history.size() - 1; i-- > 0;) {
    const git::Oid& commit = history[i];
    std::optional<std::pair<Claim, std::string>> best;
    for (const auto& [other, other_tip] : tips_) {
      const Claim claim = context_.claim_of(other, commit);
      const bool is_parent =
          other_tip == commit
              ? builds_on(branch, other)
              : claim > context_.claim_of(branch, commit) && !graph_.reaches(tip, other_tip) &&
                    !context_.is_first_parent_ancestor(other_tip, tip) &&
                    (context_.is_first_parent_ancestor(tip, commit) || builds_on(branch, other));
      if ((is_parent || is_rebased_from(branch, commit, other)) && (!best || claim > best->first)) {
        best = {claim, other};
      }
    }
    if (best) {
      return best->second;
    }
  }
  return "";
}

Strings ParentInference::unordered_with(const std::string& branch) const {
  Strings others;
  const auto own = tips_.find(branch);
  for (const auto& [other, tip] : tips_) {
    if (own != tips_.end() && !graph_.reaches(tip, own->second) && !graph_.reaches(own->second, tip) &&
        graph_.reaches(tip, graph_.first_parent_history(own->second).back()) && parent_of(other).empty()) {
      others.push_back(other);
    }
  }
  return others;
}

}  // namespace gatehouse::stack
