#include "checks/stack/shape.hpp"

#include <span>

namespace gatehouse::stack {
namespace {

class ShapeCheck {
 public:
  ShapeCheck(Survey& survey, Stack& stack, size_t position)
      : survey_(survey),
        graph_(survey.graph()),
        stack_(stack),
        position_(position),
        slice_(stack.slices[position]),
        parent_(stack.parent_of(position)) {}

  void run() {
    if (slice_.is_pending()) {
      check_offshoots();
    }
    if (!slice_.is_open() || !slice_.tip || (parent_ != nullptr && !parent_->tip)) {
      return;
    }
    if (graph_.find(*slice_.tip) == nullptr || (parent_ != nullptr && parent_->tip == slice_.tip)) {
      report_empty(slice_, "has no commit of its own");
    } else if (parent_ != nullptr && graph_.reaches(*parent_->tip, *slice_.tip)) {
      report_reversed();
    } else {
      check_footing();
      check_copies();
      check_skipped_branches();
    }
  }

 private:
  /// Whether `git rebase --update-refs` would also move a branch that is no slice, such as a backup.
  bool has_bystander(const Slice& top) const {
    return std::ranges::any_of(survey_.branches.refs(), [&](const git::Branches::Ref& ref) {
      return ref.remote.empty() && graph_.reaches(*top.tip, ref.tip) && !stack_.position_of(ref.branch);
    });
  }

  /// Puts the slice's commits after `cut` on `onto`, and with them the slices that build on it.
  std::string rebase_hint(const std::string& onto, const git::Oid& cut) const {
    const std::string rebase = concat("git rebase --onto ", shell_quote(onto), ' ', cut.brief());
    if (!slice_.is_local) {
      return run_hint(concat(slice_.pull != nullptr ? concat("gh pr checkout ", slice_.pull->number)
                                                    : "git switch " + shell_quote(slice_.branch),
                             " && ", rebase, " && git push --force-with-lease"));
    }
    std::string one_by_one = concat(rebase, ' ', shell_quote(slice_.branch));
    const Slice* top = &slice_;
    for (const Slice& next : std::span(stack_.slices).subspan(position_ + 1)) {
      if (!next.is_local || !next.is_open() || !graph_.reaches(*next.tip, *top->tip)) {
        break;
      }
      one_by_one += concat(" && git rebase --onto ", shell_quote(top->branch), ' ', top->tip->brief(), ' ',
                           shell_quote(next.branch));
      top = &next;
    }
    // --update-refs leaves out the branch that is checked out when it starts.
    return run_hint(top == &slice_ || has_bystander(*top)
                        ? one_by_one
                        : concat("git switch ", shell_quote(top->branch), " && ", rebase, " --update-refs"));
  }

  /// Moves the slices below to the newer versions of their commits that this one has.
  std::string catch_up_hint() const {
    std::string command = "git switch " + shell_quote(slice_.branch);
    for (const auto& [lower, commit] : slice_.successors) {
      command +=
          concat(" && git branch --force ", shell_quote(stack_.slices[lower].branch), ' ', commit.brief());
    }
    return run_hint(command);
  }

  const std::string& footing() const {
    return parent_ != nullptr ? parent_->revision : stack_.trunk.revision;
  }

  void check_footing() {
    const Slice* below = slice_.sits_on ? &stack_.slices[*slice_.sits_on] : nullptr;
    if (parent_ == nullptr || graph_.find(*parent_->tip) == nullptr ||
        graph_.reaches(*slice_.tip, *parent_->tip)) {
      // Once it has merged a trunk that has them, its pull request no longer shows them.
      if (below != nullptr && below->state == Slice::State::landed &&
          graph_.footing(slice_.start) == graph_.footing(*slice_.tip)) {
        slice_.report("landed-parent",
                      concat("still holds the commits of ", below->shown(), ", which has landed"),
                      rebase_hint(footing(), slice_.start), Level::warn);
      }
    } else if (below == parent_ && slice_.is_local && slice_.successors.contains(*slice_.sits_on)) {
      slice_.report(
          "stale-parent",
          concat("was rewritten without ", parent_->shown(), ", and has newer versions of its commits"),
          catch_up_hint());
    } else if (below != nullptr && below >= parent_) {
      slice_.report("stale-parent",
                    concat("does not contain the tip of ", parent_->shown(), ", which has ",
                           graph_.reaches(*parent_->tip, slice_.start) ? "moved on" : "been rewritten"),
                    rebase_hint(footing(), slice_.start));
    } else {
      slice_.report("fork",
                    concat("builds on ", below != nullptr ? below->shown() : stack_.trunk.branch,
                           ", and not on ", parent_->shown()),
                    rebase_hint(footing(), slice_.start));
    }
  }

  void check_copies() {
    // Old versions of a parent that was rebased go with the rebase that is already asked for.
    const bool is_stale = !slice_.findings.empty() && slice_.findings.back().code == "stack/stale-parent";
    for (const auto& [commit, owner] : slice_.copies) {
      const bool is_own = includes(slice_.commits, commit);
      if (stack_.slices[owner].is_pending() &&
          (is_own || !is_stale || (stack_.slices[owner].fork == slice_.fork && slice_.successors.empty()))) {
        const bool can_be_dropped = is_own && (!slice_.sits_on || graph_.reaches(commit, slice_.start));
        slice_.report("duplicate-commit",
                      concat("repeats \"", graph_.find(commit)->subject, "\" of ",
                             stack_.slices[owner].shown(), " as ", commit.brief()),
                      can_be_dropped ? rebase_hint(commit.brief() + '^', commit)
                                     : rebase_hint(footing(), slice_.start));
        return;
      }
    }
  }

  void check_offshoots() {
    if (position_ + 1 == stack_.slices.size()) {
      return;
    }
    for (const std::string& other : slice_.offshoots) {
      const github::PullRequest* pull = survey_.pull_of(other);
      const Slice& top = stack_.slices.back();
      const auto declaration = survey_.declared.find(other);
      const std::string rebase = concat("git rebase --onto ", shell_quote(top.revision), ' ',
                                        shell_quote(slice_.revision), ' ', shell_quote(other));
      // The fault is in the slices above, so this one may still be pushed and merged.
      stack_.slices[position_ + 1].report(
          "fork", concat("is not the only branch on ", slice_.shown(), ": ", other, " builds on it too"),
          concat("to put it on top, ",
                 run_hint(pull != nullptr ? concat(rebase, " && gh pr edit ", pull->number, " --base ",
                                                   shell_quote(top.branch))
                                          : rebase),
                 declaration != survey_.declared.end()
                     ? ", then " + declaration->second.how_to_move(other, top.branch)
                     : ""));
    }
  }

  std::string command_for(Strings branches) const {
    std::ranges::transform(branches, branches.begin(), shell_quote);
    return concat("stack-check ", join(branches, " "));
  }

  Strings all_branches() const {
    Strings branches;
    std::ranges::transform(stack_.slices, std::back_inserter(branches), &Slice::branch);
    return branches;
  }

  void report_reversed() {
    Strings branches = all_branches();
    const auto height = [this](const std::string& branch) {
      const auto& tip = stack_.slices[*stack_.position_of(branch)].tip;
      return tip ? graph_.history(*tip).size() : 0;
    };
    std::stable_sort(branches.begin(), branches.end(),
                     [&](const auto& a, const auto& b) { return height(a) < height(b); });
    const auto declaration = survey_.declared.find(slice_.branch);
    const Slice* further = stack_.parent_of(*stack_.position_of(parent_->branch));
    slice_.report("order", concat("lies within ", parent_->shown(), ", so it comes before it and not after"),
                  declaration != survey_.declared.end()
                      ? declaration->second.how_to_move(
                            slice_.branch, further != nullptr ? further->branch : stack_.trunk.branch)
                      : concat("the commits have the order of `", command_for(branches), '`'));
  }

  /// A branch that ends among the slice's commits is a slice that was left out, unless it is a backup.
  void check_skipped_branches() {
    const auto declaration = survey_.declared.find(slice_.branch);
    if (survey_.request.branches.empty() && declaration == survey_.declared.end()) {
      return;
    }
    for (const git::Branches::Ref& ref : survey_.branches.refs()) {
      if (!ref.remote.empty() || ref.tip == slice_.tip || graph_.find(ref.tip) == nullptr ||
          !includes(slice_.commits, ref.tip) || stack_.position_of(ref.branch) ||
          survey_.branches.is_mainline(ref.branch) || !survey_.is_on_spine(*slice_.tip, ref.tip) ||
          survey_.claim_of(ref.branch, ref.tip) < survey_.claim_of(slice_.branch, ref.tip)) {
        continue;
      }
      Strings branches = all_branches();
      branches.insert(branches.begin() + static_cast<ptrdiff_t>(position_), ref.branch);
      slice_.report("gap", concat("builds on ", ref.branch, ", which the stack leaves out"),
                    declaration != survey_.declared.end()
                        ? declaration->second.how_to_move(slice_.branch, ref.branch)
                        : run_hint(command_for(branches)),
                    position_ > 0 ? Level::error : Level::warn);
      return;
    }
  }

  Survey& survey_;
  const git::Graph& graph_;
  Stack& stack_;
  size_t position_;
  Slice& slice_;
  const Slice* parent_;
};

}  // namespace

void report_empty(Slice& slice, std::string_view how) {
  slice.report("empty", how,
               concat("commit to it, or drop it with `",
                      slice.has_open_pull() ? concat("gh pr close ", slice.pull->number)
                                            : "git branch -D " + shell_quote(slice.branch),
                      '`'));
}

void check_shape(Survey& survey, Stack& stack) {
  for (size_t i = 0; i < stack.slices.size(); ++i) {
    ShapeCheck(survey, stack, i).run();
  }
}

}  // namespace gatehouse::stack
