#include "checks/stack/checks.hpp"

namespace gatehouse::stack {
namespace {

/// The lowest slice that has, or once had, this commit of the slice at `position`.
std::optional<size_t> lower_owner(StackContext& context, const Stack& stack, size_t position,
                                  const git::Oid& commit) {
  const Slice& slice = stack.slices[position];
  const git::Graph& graph = context.graph();
  for (size_t i = 0; i < position; ++i) {
    const Slice& lower = stack.slices[i];
    if (lower.tip && (graph.reaches(*lower.tip, commit) ||
                      (!graph.reaches(*slice.tip, *lower.tip) &&
                       context.claim_of(lower.branch, commit) > context.claim_of(slice.branch, commit)))) {
      return i;
    }
  }
  const git::DeclaredParent* recorded = context.recorded_parent(slice.branch);
  const auto parent =
      recorded != nullptr && recorded->base == commit ? stack.position_of(recorded->parent) : std::nullopt;
  return parent < position ? parent : std::nullopt;
}

void separate_from_lower_slices(StackContext& context, Stack& stack, size_t position) {
  Slice& slice = stack.slices[position];
  const git::Graph& graph = context.graph();
  const git::Oids& history = graph.history(*slice.tip);
  slice.start = slice.fork;
  git::Oids lower_commits;
  std::optional<size_t> former_owner;
  for (size_t i = history.size(); i-- > 0;) {
    const git::Oid& commit = history[i];
    if (std::ranges::any_of(lower_commits, [&](const git::Oid& lower_commit) {
          return graph.reaches(lower_commit, commit);
        })) {
      continue;
    }
    const auto owner = lower_owner(context, stack, position, commit);
    const Slice* lower = owner ? &stack.slices[*owner] : nullptr;
    // The rebase in a hint drops the commits of lower slices. So if a reset has taken a commit out of a lower
    // slice, it counts as this slice's own.
    if (lower == nullptr || (context.reflog_of(lower->branch).before_reset.contains(commit) &&
                             !(lower->tip && graph.reaches(*lower->tip, commit)))) {
      slice.commits.insert(slice.commits.begin(), commit);
      former_owner = std::max(former_owner, owner);
      continue;
    }
    lower_commits.push_back(commit);
    if (owner > slice.built_on) {
      slice.built_on = owner;
      slice.start = commit;
    }
  }
  slice.built_on = std::max(slice.built_on, former_owner);
}

void read_patch_ids(StackContext& context, const Stack& stack) {
  std::vector<git::CommitPair> steps;
  for (const Slice& slice : stack.slices) {
    for (const git::Oid& commit : slice.commits) {
      if (const git::Oids& parents = context.graph().find(commit)->parents; parents.size() == 1) {
        steps.push_back({parents.front(), commit});
      }
    }
  }
  std::vector<git::PatchId> patch_ids = patch_ids_of(context.repository, steps);
  for (size_t i = 0; i < steps.size(); ++i) {
    context.patch_ids[steps[i].to] = std::move(patch_ids.at(i));
  }
}

/// Finds the commits of a slice that are rebased, amended or picked versions of a lower slice's commits. It
/// needs no reflog.
class DuplicateSearch {
 public:
  DuplicateSearch(StackContext& context, Stack& stack, size_t position)
      : context_(context), graph_(context.graph()), stack_(stack), slice_(stack.slices[position]) {
    // If a reflog has shown where the old commits of a rewritten parent end, no later commit is one of them.
    const Slice* below =
        slice_.built_on && slice_.start != slice_.fork ? &stack.slices[*slice_.built_on] : nullptr;
    const bool is_start_known = below != nullptr && below->tip && !graph_.reaches(*below->tip, slice_.start);
    git::Oids all = slice_.commits;
    for (size_t i = 0; i < position; ++i) {
      for (const git::Oid& commit : stack.slices[i].commits) {
        all.push_back(commit);
        if (!is_start_known || i > *slice_.built_on) {
          unmatched_.emplace(commit, i);
        }
      }
    }
    for (const git::Oid& commit : all) {
      ++commits_alike_[{graph_.find(commit)->authored, graph_.find(commit)->subject}];
    }
  }

  void run() && {
    for (const git::Oid& commit : slice_.commits) {
      const auto original = std::ranges::find_if(
          unmatched_, [&](const auto& lower) { return is_version_of(commit, lower.first); });
      if (original == unmatched_.end()) {
        own_.push_back(commit);
      } else {
        record_match(commit, original->first, original->second);
        unmatched_.erase(original);
      }
    }
    slice_.commits = std::move(own_);
    const bool lacks_lower_commits = std::ranges::any_of(
        unmatched_, [this](const auto& lower) { return slice_.rewritten_lower_tips.contains(lower.second); });
    if (lacks_lower_commits || !has_newer_versions_) {
      slice_.rewritten_lower_tips.clear();
    }
  }

 private:
  bool has_same_patch(const git::Oid& left, const git::Oid& right) const {
    return context_.patch_ids[left].size() == context_.patch_ids[right].size() &&
           covers(context_.patch_ids[left], context_.patch_ids[right]);
  }

  bool is_version_of(const git::Oid& commit, const git::Oid& lower) const {
    const git::Graph::Commit& ours = *graph_.find(commit);
    const git::Graph::Commit& theirs = *graph_.find(lower);
    const bool is_same_work =
        ours.is_version_of(theirs) && std::ranges::any_of(context_.patch_ids[commit], [&](const auto& file) {
          return context_.patch_ids[lower].contains(file.first);
        });
    if (graph_.reaches(*slice_.tip, lower)) {
      return is_same_work && has_same_patch(commit, lower);
    }
    // A script may give many commits one date and one message.
    const bool is_unique_match = is_same_work && commits_alike_.at({ours.authored, ours.subject}) == 2;
    return (is_unique_match && own_.empty() && commit != slice_.tip) ||
           ((ours.subject == theirs.subject || ours.authored == theirs.authored) &&
            has_same_patch(commit, lower));
  }

  void record_match(const git::Oid& commit, const git::Oid& original, size_t owner) {
    const Slice& lower = stack_.slices[owner];
    const bool is_same = has_same_patch(commit, original);
    if (is_same) {
      slice_.duplicates.emplace_back(commit, owner);
    }
    if (!own_.empty() || graph_.reaches(*slice_.tip, original)) {
      own_.push_back(commit);
      return;
    }
    slice_.built_on = std::max(slice_.built_on, std::optional(owner));
    // If the lower slice still has the commit at which this one was created, then this one has rewritten it.
    const auto& created_at = context_.reflog_of(slice_.branch).start;
    const bool is_rewritten_here = created_at && graph_.reaches(*created_at, original);
    const bool is_later = graph_.find(commit)->committed > graph_.find(original)->committed;
    if (is_later && !is_same && !is_rewritten_here) {
      // Each version may have an edit that the other lacks.
      own_.push_back(commit);
      return;
    }
    slice_.start = commit;
    if (is_rewritten_here || is_later) {
      has_newer_versions_ = has_newer_versions_ || !is_same || lower.fork != slice_.fork;
      slice_.rewritten_lower_tips[owner] = commit;
    }
  }

  StackContext& context_;
  const git::Graph& graph_;
  const Stack& stack_;
  Slice& slice_;
  /// The lower slices' commits, with the position of each one's slice.
  std::map<git::Oid, size_t> unmatched_;
  /// How many commits share each author date and subject.
  std::map<std::pair<int64_t, std::string>, size_t> commits_alike_;
  git::Oids own_;
  bool has_newer_versions_ = false;
};

}  // namespace

void find_own_commits(StackContext& context, Stack& stack) {
  constexpr size_t max_commits = 5000;
  Strings local;
  for (const Slice& slice : stack.slices) {
    if (context.branches.local(slice.branch) != nullptr) {
      add_missing(local, {slice.branch});
    }
  }
  context.reflogs.load(local);
  for (size_t i = 0; i < stack.slices.size(); ++i) {
    if (Slice& slice = stack.slices[i]; slice.tip) {
      slice.fork = context.fork_point(stack.trunk, *slice.tip);
      if (context.graph().history(*slice.tip).size() > max_commits) {
        throw Blocked(
            concat(slice.branch, " has over ", max_commits, " commits that ", stack.trunk.revision,
                   " lacks, which is too many for a stack; run `git fetch`, or name the branch that it goes "
                   "into with --trunk or `long-lived`"));
      }
      separate_from_lower_slices(context, stack, i);
    }
  }
  read_patch_ids(context, stack);
  for (size_t i = 0; i < stack.slices.size(); ++i) {
    DuplicateSearch(context, stack, i).run();
  }
}

}  // namespace gatehouse::stack
