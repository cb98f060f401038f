#include "checks/stack/lineage.hpp"

namespace gatehouse::stack {
namespace {

using Claim = git::BranchHistory::Claim;

/// A parent that was amended shares no commit with its child, so only its reflog shows the tie. Reading every
/// reflog would take too long, and such a parent has been committed to lately.
constexpr size_t recent_branches = 32;
constexpr size_t max_related_branches = 4 * max_slices;

bool is_named_as_backup(const std::string& branch) {
  const std::string name = lower(branch);
  return std::ranges::any_of(runs_of(name, is_letter), [](std::string_view word) {
    return includes(Views{"backup", "bak", "old", "orig", "save", "tmp"}, word);
  });
}

}  // namespace

Lineage::Lineage(Survey& survey, const std::string& start) : survey_(survey), graph_(survey.graph()) {
  const PushInfo* push = survey.request.push;
  for (const git::Branches::Ref& ref : survey.branches.refs()) {
    // A pull request can only be made of what the remote has.
    if (ref.remote.empty() && !survey.branches.is_mainline(ref.branch) && !survey.is_no_slice(ref.branch) &&
        (push == nullptr || survey.branches.is_published(ref.branch))) {
      tips_.emplace_hint(tips_.end(), ref.branch, ref.tip);
    }
  }
  if (const auto tip = survey.slice_named(start).tip) {
    tips_[start] = *tip;
  }
  git::Oids all;
  std::ranges::transform(tips_, std::back_inserter(all), [](const auto& entry) { return entry.second; });
  graph_.add(all);
  std::erase_if(tips_, [this](const auto& entry) { return graph_.find(entry.second) == nullptr; });
  if (!tips_.contains(start)) {
    tips_.clear();
    return;
  }
  keep_related(start);
  drop_copies(start);
}

void Lineage::keep_related(const std::string& start) {
  struct Candidate {
    const std::string* branch;
    size_t family;
    int64_t committed;
  };
  std::vector<Candidate> newest_first;
  for (const auto& [branch, tip] : tips_) {
    newest_first.push_back({&branch, graph_.component_of(tip), graph_.find(tip)->committed});
  }
  std::stable_sort(newest_first.begin(), newest_first.end(),
                   [](const auto& a, const auto& b) { return a.committed > b.committed; });
  std::set<size_t> families{graph_.component_of(tips_.at(start))};
  Strings looked_at;
  for (size_t known = 0; std::exchange(known, families.size()) < families.size();) {
    looked_at = survey_.branches.local(start) != nullptr ? Strings{start} : Strings{};
    for (const Candidate& candidate : newest_first) {
      if (*candidate.branch != start &&
          looked_at.size() < (families.contains(candidate.family) ? max_related_branches : recent_branches)) {
        looked_at.push_back(*candidate.branch);
      }
    }
    survey_.reflogs.load(looked_at);
    for (const std::string& branch : looked_at) {
      std::set<size_t> own{graph_.component_of(tips_.at(branch))};
      for (const git::Oid& commit : survey_.reflogs.of(branch).known_commits()) {
        if (graph_.find(commit) != nullptr) {
          own.insert(graph_.component_of(commit));
        }
      }
      if (std::ranges::any_of(own, [&families](size_t family) { return families.contains(family); })) {
        families.merge(own);
      }
    }
  }
  std::map<std::string, git::Oid> related{{start, tips_.at(start)}};
  for (const std::string& branch : looked_at) {
    if (families.contains(graph_.component_of(tips_.at(branch)))) {
      related.emplace(branch, tips_.at(branch));
    }
  }
  tips_ = std::move(related);
}

/// A branch with no commit of its own may be a backup, or a slice that `git branch` made as the work went on.
bool Lineage::is_backup_of(const std::string& branch, const std::string& other) const {
  const git::Oid& tip = tips_.at(branch);
  const git::Oid& original = tips_.at(other);
  const git::BranchHistory& upbringing = survey_.reflogs.of(branch);
  if (!upbringing.made_here.empty() || upbringing.fetched.contains(tip) ||
      survey_.claim_of(other, tip) == Claim::none) {
    return false;
  }
  const auto is_second_child = [&](const auto& third) {
    return third.second != tip && graph_.reaches(third.second, tip) &&
           !graph_.reaches(third.second, original) && !graph_.reaches(original, third.second);
  };
  return !graph_.reaches(original, tip) || is_named_as_backup(branch) ||
         (!upbringing.is_cut && !survey_.branches.is_published(branch) &&
          std::ranges::any_of(tips_, is_second_child));
}

/// Drops second names for one commit, and backups.
void Lineage::drop_copies(const std::string& start) {
  const auto standing = [&](const std::string& branch) {
    return std::tuple(branch == start && !survey_.is_no_slice(start), branch != start,
                      survey_.declared.contains(branch), survey_.branches.is_published(branch),
                      survey_.claim_of(branch, tips_.at(branch)) == Claim::made);
  };
  const auto is_copy_of = [&](const std::string& branch, const std::string& other) {
    const git::Oid& tip = tips_.at(branch);
    if (other == start && survey_.is_no_slice(start)) {
      return false;
    }
    if (tip == tips_.at(other)) {
      return standing(branch) < standing(other) || (standing(branch) == standing(other) && other < branch);
    }
    return branch != start && is_backup_of(branch, other);
  };
  const Strings all = members();
  Strings copies;
  std::ranges::copy_if(all, std::back_inserter(copies), [&](const std::string& branch) {
    return std::ranges::any_of(all, [&](const std::string& other) { return is_copy_of(branch, other); });
  });
  std::erase_if(tips_, [&copies](const auto& entry) { return includes(copies, entry.first); });
}

Strings Lineage::members() const {
  Strings names;
  std::ranges::transform(tips_, std::back_inserter(names), [](const auto& entry) { return entry.first; });
  return names;
}

/// `branch` holds a present or past tip of `other`. It may have taken in its parent's news, or merged a child
/// or a stranger.
bool Lineage::builds_on(const std::string& branch, const std::string& other) const {
  for (const git::Oid& commit : graph_.first_parent_history(tips_.at(branch))) {
    const Claim theirs = survey_.claim_of(other, commit);
    const Claim ours = survey_.claim_of(branch, commit);
    if (commit == tips_.at(other) || theirs > ours) {
      return true;
    }
    if (graph_.reaches(tips_.at(other), commit)) {
      return theirs == ours;
    }
  }
  return false;
}

/// Whether `commit` of `branch` is a new version of a commit of `other`, on which `branch` began.
bool Lineage::is_rebased_from(const std::string& branch, const git::Oid& commit,
                              const std::string& other) const {
  const std::optional<git::Oid>& start = survey_.upbringing_of(branch).start;
  return start && graph_.reaches(tips_.at(other), *start) && !graph_.reaches(tips_.at(branch), *start) &&
         graph_.find(commit)->is_version_of(*graph_.find(*start)) &&
         (tips_.at(other) == *start || survey_.claim_of(other, *start) != Claim::none);
}

std::string Lineage::parent_of(const std::string& branch) const {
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
      const Claim claim = survey_.claim_of(other, commit);
      const bool is_parent =
          other_tip == commit ? builds_on(branch, other)
                              : claim > survey_.claim_of(branch, commit) && !graph_.reaches(tip, other_tip) &&
                                    !survey_.is_on_spine(other_tip, tip) &&
                                    (survey_.is_on_spine(tip, commit) || builds_on(branch, other));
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

Strings Lineage::rivals_of(const std::string& branch) const {
  Strings rivals;
  const auto own = tips_.find(branch);
  for (const auto& [other, tip] : tips_) {
    if (own != tips_.end() && !graph_.reaches(tip, own->second) && !graph_.reaches(own->second, tip) &&
        graph_.reaches(tip, graph_.first_parent_history(own->second).back()) && parent_of(other).empty()) {
      rivals.push_back(other);
    }
  }
  return rivals;
}

}  // namespace gatehouse::stack
