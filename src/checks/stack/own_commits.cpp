#include "checks/stack/own_commits.hpp"

namespace gatehouse::stack {
namespace {

/// The lowest slice that has, or once had, a commit of the one at `position`.
std::optional<size_t> lower_owner(Survey& survey, const Stack& stack, size_t position,
                                  const git::Oid& commit) {
  const Slice& slice = stack.slices[position];
  const git::Graph& graph = survey.graph();
  for (size_t i = 0; i < position; ++i) {
    const Slice& lower = stack.slices[i];
    if (lower.tip && (graph.reaches(*lower.tip, commit) ||
                      (!graph.reaches(*slice.tip, *lower.tip) &&
                       survey.claim_of(lower.branch, commit) > survey.claim_of(slice.branch, commit)))) {
      return i;
    }
  }
  const auto declaration = survey.declared.find(slice.branch);
  const bool is_recorded = declaration != survey.declared.end() && declaration->second.base == commit;
  const auto recorded = is_recorded ? stack.position_of(declaration->second.parent) : std::nullopt;
  return recorded < position ? recorded : std::nullopt;
}

void cut_at_lower_slices(Survey& survey, Stack& stack, size_t position) {
  Slice& slice = stack.slices[position];
  const git::Graph& graph = survey.graph();
  const git::Oids& history = graph.history(*slice.tip);
  slice.start = slice.fork;
  git::Oids cuts;
  std::optional<size_t> former_owner;
  for (size_t i = history.size(); i-- > 0;) {
    const git::Oid& commit = history[i];
    if (std::ranges::any_of(cuts, [&](const git::Oid& cut) { return graph.reaches(cut, commit); })) {
      continue;
    }
    const auto owner = lower_owner(survey, stack, position, commit);
    const Slice* lower = owner ? &stack.slices[*owner] : nullptr;
    // A rebase from here on would drop it, so it must not be work that was only handed over.
    if (lower == nullptr || (survey.upbringing_of(lower->branch).before_reset.contains(commit) &&
                             !(lower->tip && graph.reaches(*lower->tip, commit)))) {
      slice.commits.insert(slice.commits.begin(), commit);
      former_owner = std::max(former_owner, owner);
      continue;
    }
    cuts.push_back(commit);
    if (owner > slice.sits_on) {
      slice.sits_on = owner;
      slice.start = commit;
    }
  }
  slice.sits_on = std::max(slice.sits_on, former_owner);
}

void read_effects(Survey& survey, const Stack& stack) {
  std::vector<git::CommitPair> steps;
  for (const Slice& slice : stack.slices) {
    for (const git::Oid& commit : slice.commits) {
      if (const git::Oids& parents = survey.graph().find(commit)->parents; parents.size() == 1) {
        steps.push_back({parents.front(), commit});
      }
    }
  }
  std::vector<git::PatchId> effects = patch_ids_of(survey.repository, steps);
  for (size_t i = 0; i < steps.size(); ++i) {
    survey.effects[steps[i].to] = std::move(effects.at(i));
  }
}

/// Finds the commits of a slice that are versions of a lower slice's, which no reflog may show.
class CopySearch {
 public:
  CopySearch(Survey& survey, Stack& stack, size_t position)
      : survey_(survey), graph_(survey.graph()), stack_(stack), slice_(stack.slices[position]) {
    // Where the reflog has shown the last old commit of a rewritten slice, none after it is another.
    const Slice* below =
        slice_.sits_on && slice_.start != slice_.fork ? &stack.slices[*slice_.sits_on] : nullptr;
    const bool is_cut_known = below != nullptr && below->tip && !graph_.reaches(*below->tip, slice_.start);
    git::Oids all = slice_.commits;
    for (size_t i = 0; i < position; ++i) {
      for (const git::Oid& commit : stack.slices[i].commits) {
        all.push_back(commit);
        if (!is_cut_known || i > *slice_.sits_on) {
          unmatched_.emplace(commit, i);
        }
      }
    }
    for (const git::Oid& commit : all) {
      ++namesakes_[{graph_.find(commit)->authored, graph_.find(commit)->subject}];
    }
  }

  void run() && {
    for (const git::Oid& commit : slice_.commits) {
      const auto twin = std::ranges::find_if(
          unmatched_, [&](const auto& lower) { return is_version_of(commit, lower.first); });
      if (twin == unmatched_.end()) {
        own_.push_back(commit);
      } else {
        take(commit, twin->first, twin->second);
        unmatched_.erase(twin);
      }
    }
    slice_.commits = std::move(own_);
    const bool leaves_some_behind = std::ranges::any_of(
        unmatched_, [this](const auto& lower) { return slice_.successors.contains(lower.second); });
    if (leaves_some_behind || !brings_news_) {
      slice_.successors.clear();
    }
  }

 private:
  bool has_same_effect(const git::Oid& left, const git::Oid& right) const {
    return survey_.effects[left].size() == survey_.effects[right].size() &&
           covers(survey_.effects[left], survey_.effects[right]);
  }

  bool is_version_of(const git::Oid& commit, const git::Oid& lower) const {
    const git::Graph::Commit& ours = *graph_.find(commit);
    const git::Graph::Commit& theirs = *graph_.find(lower);
    const bool is_same_work =
        ours.is_version_of(theirs) && std::ranges::any_of(survey_.effects[commit], [&](const auto& file) {
          return survey_.effects[lower].contains(file.first);
        });
    if (graph_.reaches(*slice_.tip, lower)) {
      return is_same_work && has_same_effect(commit, lower);
    }
    // A script may give many commits one date and one message.
    const bool is_telling = is_same_work && namesakes_.at({ours.authored, ours.subject}) == 2;
    return (is_telling && own_.empty() && commit != slice_.tip) ||
           ((ours.subject == theirs.subject || ours.authored == theirs.authored) &&
            has_same_effect(commit, lower));
  }

  void take(const git::Oid& commit, const git::Oid& twin, size_t owner) {
    const Slice& lower = stack_.slices[owner];
    const bool is_same = has_same_effect(commit, twin);
    if (is_same) {
      slice_.copies.emplace_back(commit, owner);
    }
    if (!own_.empty() || graph_.reaches(*slice_.tip, twin)) {
      own_.push_back(commit);
      return;
    }
    slice_.sits_on = std::max(slice_.sits_on, std::optional(owner));
    // If the lower slice still has the very commit that this one began on, it is this one that rewrote it.
    const auto& branched_off = survey_.upbringing_of(slice_.branch).start;
    const bool is_rewritten_here = branched_off && graph_.reaches(*branched_off, twin);
    const bool is_later = graph_.find(commit)->committed > graph_.find(twin)->committed;
    if (is_later && !is_same && !is_rewritten_here) {
      // Each version may have an edit that the other lacks.
      own_.push_back(commit);
      return;
    }
    slice_.start = commit;
    if (is_rewritten_here || is_later) {
      brings_news_ = brings_news_ || !is_same || lower.fork != slice_.fork;
      slice_.successors[owner] = commit;
    }
  }

  Survey& survey_;
  const git::Graph& graph_;
  const Stack& stack_;
  Slice& slice_;
  /// The lower slices' commits, with the position of each one's slice.
  std::map<git::Oid, size_t> unmatched_;
  /// How many commits have each author's date and subject.
  std::map<std::pair<int64_t, std::string>, size_t> namesakes_;
  git::Oids own_;
  bool brings_news_ = false;
};

}  // namespace

git::Oid fork_of(Survey& survey, const Trunk& trunk, const git::Oid& tip) {
  const git::Oids trunk_bases = survey.graph().trunk_bases(tip);
  return trunk_bases.size() == 1 && !survey.repository.is_shallow()
             ? trunk_bases.front()
             : require_merge_base(survey.repository, trunk.tip, tip);
}

void find_own_commits(Survey& survey, Stack& stack) {
  constexpr size_t max_commits = 5000;
  Strings local;
  for (const Slice& slice : stack.slices) {
    add_missing(local, survey.branches.local(slice.branch) != nullptr ? Strings{slice.branch} : Strings{});
  }
  survey.reflogs.load(local);
  for (size_t i = 0; i < stack.slices.size(); ++i) {
    if (Slice& slice = stack.slices[i]; slice.tip) {
      slice.fork = fork_of(survey, stack.trunk, *slice.tip);
      if (survey.graph().history(*slice.tip).size() > max_commits) {
        throw Blocked(concat(slice.branch, " has over ", max_commits, " commits that ", stack.trunk.revision,
                             " lacks, which is no stack; run `git fetch`, or name the branch that it goes "
                             "into with --trunk or `long-lived`"));
      }
      cut_at_lower_slices(survey, stack, i);
    }
  }
  read_effects(survey, stack);
  for (size_t i = 0; i < stack.slices.size(); ++i) {
    CopySearch(survey, stack, i).run();
  }
}

}  // namespace gatehouse::stack
