#include "checks/stack/landing.hpp"

namespace gatehouse::stack {
namespace {

using PullState = github::PullRequest::State;

/// A tip that trunk has was either merged, or never left trunk.
bool was_merged(Survey& survey, const Stack& stack, size_t position) {
  const Slice& slice = stack.slices[position];
  if (position > 0 && stack.slices[position - 1].tip == slice.tip) {
    return false;
  }
  const git::BranchHistory& upbringing = survey.upbringing_of(slice.is_local ? slice.branch : "");
  if (upbringing.claim_on(*slice.tip) == git::BranchHistory::Claim::made) {
    return true;
  }
  const bool looks_unused = upbringing.start && !upbringing.is_cut
                                ? upbringing.made_here.empty()
                                : slice.tip == stack.trunk.tip && position + 1 == stack.slices.size();
  if (!looks_unused || slice.tip == stack.trunk.tip) {
    return !looks_unused;
  }
  const auto steps = first_parent_steps(survey.repository, stack.trunk.tip, *slice.tip);
  return steps.empty() || steps.back().from != slice.tip;
}

/// Looks for each slice's change among what trunk has done to the same files since the slice left it.
class ContentSearch {
 public:
  ContentSearch(Survey& survey, Stack& stack) : survey_(survey), stack_(stack) {}

  void run() {
    std::map<git::Oid, std::vector<Slice*>> by_fork;
    for (Slice& slice : stack_.slices) {
      if (slice.tip && slice.landed_by.empty() && !slice.commits.empty() && slice.fork != stack_.trunk.tip) {
        by_fork[slice.fork].push_back(&slice);
      }
    }
    for (const auto& [fork, slices] : by_fork) {
      search(fork, slices);
    }
  }

 private:
  void search(const git::Oid& fork, const std::vector<Slice*>& slices) {
    std::vector<git::PatchId> all;
    std::ranges::transform(survey_.effects, std::back_inserter(all),
                           [](const auto& entry) { return entry.second; });
    steps_ = first_parent_steps(survey_.repository, stack_.trunk.tip, fork);
    in_trunk_ = patch_ids_of(survey_.repository, steps_, paths_of(all));
    if (std::ranges::all_of(in_trunk_, &git::PatchId::empty)) {
      return;
    }
    std::vector<git::CommitPair> steps;
    for (const Slice* slice : slices) {
      steps.insert(steps.end(),
                   {{slice->start, *slice->tip}, {*slice->tip, slice->start}, {fork, *slice->tip}});
    }
    const std::vector<git::PatchId> effects = patch_ids_of(survey_.repository, steps);
    for (size_t i = 0; i < slices.size(); ++i) {
      examine(*slices[i], effects.at(3 * i), effects.at(3 * i + 1), effects.at(3 * i + 2));
      if (slices[i]->landed_by.empty() && !slices[i]->sits_on) {
        cut_landed_start(*slices[i]);
      }
    }
  }

  void examine(Slice& slice, const git::PatchId& own, const git::PatchId& undone,
               const git::PatchId& with_lower) {
    // The same lines may have been added in another place, or have been reverted since.
    const size_t revert = newest_revert(undone);
    const auto is_landing = [&](size_t step) {
      return step < revert && is_confirmed(steps_[step], *slice.tip, own);
    };
    if (is_landing(newest_with(with_lower))) {
      for (Slice& held : stack_.slices) {
        const bool is_held =
            held.tip && held.landed_by.empty() && survey_.graph().reaches(*slice.tip, *held.tip);
        held.landed_by = is_held ? "squash" : held.landed_by;
      }
    } else if (slice.landed_by.empty()) {
      slice.landed_by = is_landing(newest_with(own))       ? "squash"
                        : is_landing(end_of_rebase(slice)) ? "rebase"
                                                           : "";
    }
  }

  /// A second merge of a list's new entry may add it again, so the first is tried too.
  bool is_confirmed(const git::CommitPair& step, const git::Oid& change, const git::PatchId& files) {
    return !survey_.scratch().lacks(step.to, change, files) ||
           survey_.scratch().explains(step, change, files);
  }

  /// The first commits may be those of a slice that has landed, and whose branch is gone.
  void cut_landed_start(Slice& slice) {
    constexpr size_t max_tried = 30;
    std::vector<git::CommitPair> steps;
    for (size_t i = 0; i + 1 < slice.commits.size() && i < max_tried &&
                       survey_.graph().find(slice.commits[i])->parents.size() == 1;
         ++i) {
      steps.push_back({slice.fork, slice.commits[i]});
    }
    const std::vector<git::PatchId> effects = patch_ids_of(survey_.repository, steps);
    for (size_t i = steps.size(); i-- > 0;) {
      if (newest_with(effects.at(i)) < steps_.size() &&
          !survey_.scratch().lacks(stack_.trunk.tip, steps[i].to, effects[i])) {
        slice.start = steps[i].to;
        slice.commits.erase(slice.commits.begin(), slice.commits.begin() + static_cast<ptrdiff_t>(i + 1));
        return;
      }
    }
  }

  /// A position among trunk's steps, which are newest first; past them all if none does this.
  size_t newest_with(const git::PatchId& part) const {
    return static_cast<size_t>(
        std::ranges::find_if(in_trunk_, [&part](const git::PatchId& whole) { return covers(whole, part); }) -
        in_trunk_.begin());
  }

  /// A later commit that moves or deletes the slice's files has the same effect, but is no revert.
  size_t newest_revert(const git::PatchId& undone) const {
    const size_t step = newest_with(undone);
    const bool is_revert = step < steps_.size() && has_message_with(survey_.repository, steps_[step].to,
                                                                    {steps_[step].from}, "revert");
    return is_revert ? step : steps_.size();
  }

  /// The step with which trunk had each commit of the slice.
  size_t end_of_rebase(const Slice& slice) const {
    std::set<size_t> found;
    for (const git::Oid& commit : slice.commits) {
      if (!survey_.effects[commit].empty()) {
        found.insert(newest_with(survey_.effects[commit]));
      }
    }
    return found.empty() || found.contains(steps_.size()) ? steps_.size() : *found.begin();
  }

  Survey& survey_;
  Stack& stack_;
  std::vector<git::CommitPair> steps_;
  std::vector<git::PatchId> in_trunk_;
};

/// Whether a force push has taken a merged slice out of `target` again.
bool was_dropped(Survey& survey, const Slice& slice, const Slice& target) {
  // A local branch may only be behind.
  if (slice.commits.empty() || !target.tip || target.pull == nullptr ||
      target.pull->head_commit != target.tip) {
    return false;
  }
  const git::PatchId own = patch_ids_of(survey.repository, {{slice.start, *slice.tip}}).at(0);
  const bool was_taken_in = std::ranges::any_of(target.commits, [&](const git::Oid& commit) {
    return covers(survey.effects[commit], own) ||
           covers(survey.effects[commit], survey.effects[slice.commits.back()]);
  });
  return !was_taken_in && survey.scratch().lacks(*target.tip, *slice.tip, own);
}

/// What became of a pull request that was merged, though git does not find it in trunk.
State state_after_merge(Survey& survey, const Stack& stack, Slice& slice) {
  const github::PullRequest& pull = *slice.pull;
  // GitHub merges the layers of its own stacks straight into trunk.
  if (pull.base == stack.trunk.branch || survey.branches.is_mainline(pull.base) || !pull.stack_base.empty()) {
    return State::landed;
  }
  const auto position = stack.position_of(pull.base);
  const Slice* target = position ? &stack.slices[*position] : nullptr;
  if (target == nullptr || was_dropped(survey, slice, *target)) {
    return State::stranded;
  }
  if (target->is_open()) {
    return State::in_parent;
  }
  const bool has_dates =
      target->pull != nullptr && !pull.merged_at.empty() && !target->pull->merged_at.empty();
  if (has_dates && pull.merged_at < target->pull->merged_at && !target->is_pending()) {
    return target->state;
  }
  if (!has_dates && !slice.tip && target->state == State::landed) {
    slice.block(
        "not-fetched",
        "was merged into its parent, and this clone lacks the commits that show whether it reached trunk",
        run_hint(concat("git fetch origin refs/pull/", pull.number, "/head")));
    return State::landed;
  }
  return State::stranded;
}

State state_of(Survey& survey, Stack& stack, size_t position) {
  Slice& slice = stack.slices[position];
  const auto declaration = survey.declared.find(slice.branch);
  if (!slice.landed_by.empty()) {
    return State::landed;
  }
  if (slice.pull != nullptr && !slice.pull->is_open()) {
    return slice.pull->state == PullState::closed ? State::closed : state_after_merge(survey, stack, slice);
  }
  if (slice.pull != nullptr && !slice.tip) {
    return State::open;
  }
  const Slice* child = position + 1 < stack.slices.size() ? &stack.slices[position + 1] : nullptr;
  const bool has_left_its_commits =
      !slice.tip && child != nullptr && !child->sits_on && child->start != child->fork;
  if (has_left_its_commits ||
      (slice.pull == nullptr && declaration != survey.declared.end() && declaration->second.is_merged)) {
    return State::landed;
  }
  const Slice* parent = stack.parent_of(position);
  const bool was_taken_in = slice.tip && parent != nullptr && parent->tip &&
                            survey.graph().reaches(*parent->tip, *slice.tip) &&
                            !survey.is_on_spine(*parent->tip, *slice.tip);
  return !slice.tip ? State::missing : was_taken_in ? State::in_parent : State::open;
}

}  // namespace

void settle_states(Survey& survey, Stack& stack) {
  for (size_t i = 0; i < stack.slices.size(); ++i) {
    Slice& slice = stack.slices[i];
    if (slice.tip && survey.graph().find(*slice.tip) == nullptr &&
        ((slice.pull != nullptr && slice.pull->state == PullState::merged) || was_merged(survey, stack, i))) {
      slice.landed_by = "merge";
    }
  }
  ContentSearch(survey, stack).run();
  for (size_t i = 0; i < stack.slices.size(); ++i) {
    stack.slices[i].state = state_of(survey, stack, i);
  }
}

}  // namespace gatehouse::stack
