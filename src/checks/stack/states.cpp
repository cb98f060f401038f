#include "checks/stack/checks.hpp"

namespace gatehouse::stack {
namespace {

using PullState = github::PullRequest::State;

/// Trunk contains the tip of the slice. Either the slice was merged, or it never had a commit of its own.
bool was_merged(StackContext& context, const Stack& stack, size_t position) {
  const Slice& slice = stack.slices[position];
  if (position > 0 && stack.slices[position - 1].tip == slice.tip) {
    return false;
  }
  const git::BranchHistory& reflog = context.reflog_of(slice.is_local ? slice.branch : "");
  if (reflog.claim_on(*slice.tip) == git::BranchHistory::Claim::made) {
    return true;
  }
  const bool looks_unused = reflog.start && !reflog.is_cut
                                ? reflog.made_here.empty()
                                : slice.tip == stack.trunk.tip && position + 1 == stack.slices.size();
  if (!looks_unused || slice.tip == stack.trunk.tip) {
    return !looks_unused;
  }
  const auto steps = first_parent_steps(context.repository, stack.trunk.tip, *slice.tip);
  return steps.empty() || steps.back().from != slice.tip;
}

/// Detects squash and rebase merges, by looking for each slice's patch among trunk's commits since the fork.
class LandedPatchSearch {
 public:
  LandedPatchSearch(StackContext& context, Stack& stack) : context_(context), stack_(stack) {}

  /// `slices` are those that left trunk at `fork`.
  void run(const git::Oid& fork, const std::vector<Slice*>& slices) {
    auto all = transformed<std::vector<git::PatchId>>(context_.patch_ids,
                                                      [](const auto& entry) { return entry.second; });
    trunk_steps_ = first_parent_steps(context_.repository, stack_.trunk.tip, fork);
    trunk_patches_ = patch_ids_of(context_.repository, trunk_steps_, paths_of(all));
    if (std::ranges::all_of(trunk_patches_, &git::PatchId::empty)) {
      return;
    }
    std::vector<git::CommitPair> steps;
    for (const Slice* slice : slices) {
      // Its own patch, the reverse of that, and its patch together with the slices below it.
      steps.insert(steps.end(),
                   {{slice->start, *slice->tip}, {*slice->tip, slice->start}, {fork, *slice->tip}});
    }
    const std::vector<git::PatchId> patch_ids = patch_ids_of(context_.repository, steps);
    for (size_t i = 0; i < slices.size(); ++i) {
      detect_landing(*slices[i], patch_ids.at(3 * i), patch_ids.at(3 * i + 1), patch_ids.at(3 * i + 2));
      if (slices[i]->landed_by.empty() && !slices[i]->built_on) {
        drop_landed_commits(*slices[i]);
      }
    }
  }

 private:
  void detect_landing(Slice& slice, const git::PatchId& own, const git::PatchId& reverse,
                      const git::PatchId& with_lower) {
    // The same lines may have been added in another place, or have been reverted since.
    const size_t revert = newest_revert(reverse);
    const auto is_landing = [&](size_t step) {
      return step < revert && is_confirmed(trunk_steps_[step], *slice.tip, own);
    };
    if (is_landing(newest_with(with_lower))) {
      for (Slice& contained : stack_.slices) {
        const bool is_contained = contained.tip && contained.landed_by.empty() &&
                                  context_.graph().reaches(*slice.tip, *contained.tip);
        if (is_contained) {
          mark_landed(contained, "squash", newest_with(with_lower));
        }
      }
    } else if (slice.landed_by.empty() && is_landing(newest_with(own))) {
      mark_landed(slice, "squash", newest_with(own));
    } else if (slice.landed_by.empty() && is_landing(end_of_rebase(slice))) {
      mark_landed(slice, "rebase", end_of_rebase(slice));
    }
  }

  void mark_landed(Slice& slice, std::string how, size_t step) const {
    slice.landed_by = std::move(how);
    slice.landed_at = trunk_steps_[step].to;
  }

  /// Confirms a match by trial merges. Merging a change that has landed may add its lines a second time, as
  /// with a new entry in a list, so the merge into the commit before is tried too.
  bool is_confirmed(const git::CommitPair& step, const git::Oid& change, const git::PatchId& files) {
    return !context_.scratch().lacks(step.to, change, files) ||
           context_.scratch().reproduces(step, change, files);
  }

  /// The first commits may be those of a slice that has landed, and whose branch is gone.
  void drop_landed_commits(Slice& slice) {
    constexpr size_t max_tried = 30;
    std::vector<git::CommitPair> steps;
    for (size_t i = 0; i + 1 < slice.commits.size() && i < max_tried &&
                       context_.graph().find(slice.commits[i])->parents.size() == 1;
         ++i) {
      steps.push_back({slice.fork, slice.commits[i]});
    }
    const std::vector<git::PatchId> patch_ids = patch_ids_of(context_.repository, steps);
    for (size_t i = steps.size(); i-- > 0;) {
      if (newest_with(patch_ids.at(i)) < trunk_steps_.size() &&
          !context_.scratch().lacks(stack_.trunk.tip, steps[i].to, patch_ids[i])) {
        slice.start = steps[i].to;
        slice.commits.erase(slice.commits.begin(), slice.commits.begin() + static_cast<ptrdiff_t>(i + 1));
        return;
      }
    }
  }

  /// The index of the newest step of trunk that contains this patch, or the number of steps if none does.
  size_t newest_with(const git::PatchId& part) const {
    return static_cast<size_t>(
        std::ranges::find_if(trunk_patches_,
                             [&part](const git::PatchId& whole) { return covers(whole, part); }) -
        trunk_patches_.begin());
  }

  /// A later commit that moves or deletes the slice's files has the same effect, but is not a revert.
  size_t newest_revert(const git::PatchId& reverse) const {
    const size_t step = newest_with(reverse);
    const bool is_revert =
        step < trunk_steps_.size() &&
        has_message_with(context_.repository, trunk_steps_[step].to, {trunk_steps_[step].from}, "revert");
    return is_revert ? step : trunk_steps_.size();
  }

  /// The step from which on trunk has every commit of the slice.
  size_t end_of_rebase(const Slice& slice) const {
    std::set<size_t> found;
    for (const git::Oid& commit : slice.commits) {
      if (!context_.patch_ids[commit].empty()) {
        found.insert(newest_with(context_.patch_ids[commit]));
      }
    }
    return found.empty() || found.contains(trunk_steps_.size()) ? trunk_steps_.size() : *found.begin();
  }

  StackContext& context_;
  Stack& stack_;
  /// Trunk's commits since the fork, newest first, and their patches.
  std::vector<git::CommitPair> trunk_steps_;
  std::vector<git::PatchId> trunk_patches_;
};

/// Whether a force push has taken a merged slice out of `target` again.
bool was_dropped(StackContext& context, const Slice& slice, const Slice& target) {
  // If the target is not at the head of its pull request, it may just be out of date.
  if (slice.commits.empty() || !target.tip || target.pull == nullptr ||
      target.pull->head_commit != target.tip) {
    return false;
  }
  const git::PatchId own = patch_ids_of(context.repository, {{slice.start, *slice.tip}}).at(0);
  const bool was_merged_in = std::ranges::any_of(target.commits, [&](const git::Oid& commit) {
    return covers(context.patch_ids[commit], own) ||
           covers(context.patch_ids[commit], context.patch_ids[slice.commits.back()]);
  });
  return !was_merged_in && context.scratch().lacks(*target.tip, *slice.tip, own);
}

/// The state of a pull request that was merged, but whose change git does not find in trunk.
State state_after_merge(StackContext& context, const Stack& stack, Slice& slice) {
  const github::PullRequest& pull = *slice.pull;
  // GitHub merges the pull requests of its own stacks directly into trunk.
  if (pull.base == stack.trunk.branch || context.branches.is_mainline(pull.base) ||
      !pull.stack_base.empty()) {
    return State::landed;
  }
  const auto position = stack.position_of(pull.base);
  const Slice* target = position ? &stack.slices[*position] : nullptr;
  if (target == nullptr || was_dropped(context, slice, *target)) {
    return State::stranded;
  }
  if (target->is_open()) {
    return State::in_parent;
  }
  const bool has_dates =
      target->pull != nullptr && !pull.merged_at.empty() && !target->pull->merged_at.empty();
  if (has_dates && pull.merged_at < target->pull->merged_at && !target->is_unmerged()) {
    return target->state;
  }
  if (!has_dates && !slice.tip && target->state == State::landed) {
    Finding& finding = slice.report(
        "not-fetched",
        "was merged into its parent, and this clone lacks the commits that show whether it reached trunk",
        run_hint("git fetch origin refs/pull/", pull.number, "/head"));
    finding.blocks = true;
    return State::landed;
  }
  return State::stranded;
}

State state_of(StackContext& context, Stack& stack, size_t position) {
  Slice& slice = stack.slices[position];
  const git::DeclaredParent* recorded = context.recorded_parent(slice.branch);
  if (!slice.landed_by.empty()) {
    return State::landed;
  }
  if (slice.pull != nullptr && !slice.pull->is_open()) {
    return slice.pull->state == PullState::closed ? State::closed : state_after_merge(context, stack, slice);
  }
  if (slice.pull != nullptr && !slice.tip) {
    return State::open;
  }
  const Slice* child = position + 1 < stack.slices.size() ? &stack.slices[position + 1] : nullptr;
  const bool child_has_its_commits =
      !slice.tip && child != nullptr && !child->built_on && child->start != child->fork;
  if (child_has_its_commits || (slice.pull == nullptr && recorded != nullptr && recorded->is_merged)) {
    return State::landed;
  }
  const Slice* parent = stack.parent_of(position);
  const bool was_merged_in = slice.tip && parent != nullptr && parent->tip &&
                             context.graph().reaches(*parent->tip, *slice.tip) &&
                             !context.is_first_parent_ancestor(*parent->tip, *slice.tip);
  return !slice.tip ? State::missing : was_merged_in ? State::in_parent : State::open;
}

}  // namespace

void find_states(StackContext& context, Stack& stack) {
  std::map<git::Oid, std::vector<Slice*>> by_fork;
  for (size_t i = 0; i < stack.slices.size(); ++i) {
    Slice& slice = stack.slices[i];
    if (slice.tip && context.graph().find(*slice.tip) == nullptr &&
        ((slice.pull != nullptr && slice.pull->state == PullState::merged) ||
         was_merged(context, stack, i))) {
      slice.landed_by = "merge";
    } else if (!slice.commits.empty() && slice.fork != stack.trunk.tip) {
      by_fork[slice.fork].push_back(&slice);
    }
  }
  for (const auto& [fork, slices] : by_fork) {
    LandedPatchSearch(context, stack).run(fork, slices);
  }
  for (size_t i = 0; i < stack.slices.size(); ++i) {
    stack.slices[i].state = state_of(context, stack, i);
  }
}

}  // namespace gatehouse::stack
