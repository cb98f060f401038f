#include "checks/stack/shape.hpp"

#include "base/shell.hpp"
#include "checks/stack/restack.hpp"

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
        parent_(stack.parent_of(position)),
        restack_(survey, stack, position) {}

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
      check_sent_parent();
    }
  }

 private:
  void check_footing() {
    const Slice* below = slice_.sits_on ? &stack_.slices[*slice_.sits_on] : nullptr;
    if (parent_ == nullptr || graph_.find(*parent_->tip) == nullptr ||
        graph_.reaches(*slice_.tip, *parent_->tip)) {
      check_leftovers(below);
    } else if (below == parent_ && slice_.is_local && slice_.successors.contains(*slice_.sits_on)) {
      slice_.report(
          "stale-parent",
          concat("was rewritten without ", parent_->shown(), ", and has newer versions of its commits"),
          restack_.parents_up());
    } else if (below != nullptr && below >= parent_) {
      slice_.report("stale-parent",
                    concat("does not contain the tip of ", parent_->shown(),
                           graph_.reaches(*parent_->tip, slice_.start) ? ", which has moved on"
                                                                       : ", but another version of it"),
                    restack_.on_parent());
    } else {
      slice_.report("fork",
                    concat("builds on ", below != nullptr ? below->shown() : stack_.trunk.branch,
                           ", and not on ", parent_->shown()),
                    restack_.on_parent());
    }
  }

  /// Commits of a lower slice that this one still has, though that has landed or has let them go.
  void check_leftovers(const Slice* below) {
    const bool follows_landed =
        below != nullptr ? below->state == State::landed : slice_.start != slice_.fork;
    // Once it has merged a trunk that has them, its pull request no longer shows them.
    if (follows_landed && graph_.trunk_bases(slice_.start) == graph_.trunk_bases(*slice_.tip)) {
      slice_.report("landed-parent",
                    below != nullptr
                        ? concat("still holds the commits of ", below->shown(), ", which has landed")
                        : "still holds commits that have landed",
                    restack_.on_parent(), Level::warn);
    } else if (parent_ != nullptr && !slice_.commits.empty() &&
               survey_.upbringing_of(parent_->branch).before_reset.contains(slice_.commits.front())) {
      slice_.report("handed-over",
                    concat("has \"", graph_.find(slice_.commits.front())->subject,
                           "\", which was taken out of ", parent_->shown()),
                    concat("if it is not wanted here either, drop it with `git rebase -i ",
                           slice_.start.abbreviated(), ' ', shell_quote(slice_.branch), '`'),
                    Level::note);
    }
  }

  void check_sent_parent() {
    const PushInfo* push = survey_.request.push;
    const auto* published =
        push != nullptr && parent_ != nullptr ? survey_.branches.published(parent_->branch) : nullptr;
    if (published != nullptr && published->tip != parent_->tip &&
        push->find(parent_->branch, survey_.branches) == nullptr &&
        graph_.reaches(*slice_.tip, *parent_->tip)) {
      slice_.report("parent-not-pushed",
                    concat("builds on commits of ", parent_->shown(), " that the remote lacks"),
                    run_hint(concat("git push --force-with-lease ", shell_quote(published->remote), ' ',
                                    shell_quote(parent_->branch))),
                    Level::warn);
    }
  }

  void check_copies() {
    // Old versions of a parent that was rebased go with the rebase that is already asked for.
    const bool is_stale = !slice_.findings.empty() && slice_.findings.back().code == "stack/stale-parent";
    for (const auto& [commit, owner] : slice_.copies) {
      const Slice& lower = stack_.slices[owner];
      const bool is_own = includes(slice_.commits, commit);
      if (lower.is_pending() &&
          (is_own || !is_stale || (lower.fork == slice_.fork && slice_.successors.empty()))) {
        // On top of the first it can only have applied after a revert, so dropping it would change the
        // result.
        const bool is_made_again = is_own && graph_.reaches(commit, *lower.tip);
        slice_.report(
            "duplicate-commit",
            concat("repeats \"", graph_.find(commit)->subject, "\" of ", lower.shown(), " as ",
                   commit.abbreviated()),
            is_made_again
                ? concat("reword it if it is meant to apply again, or else drop it, with `git rebase -i ",
                         commit.abbreviated(), "^ ", shell_quote(slice_.branch), '`')
                : restack_.on_parent());
        return;
      }
    }
  }

  /// The fault is in the slices above, so this one may still be pushed and merged.
  void check_offshoots() {
    for (size_t i = 0; i < slice_.offshoots.size() && position_ + 1 < stack_.slices.size(); ++i) {
      const Strings& other = slice_.offshoots[i];
      Slice& next = stack_.slices[position_ + 1];
      // The shorter line goes on top of the longer.
      const bool is_ours_shorter = other.size() > stack_.slices.size() - position_ - 1;
      const std::string& moved = is_ours_shorter ? next.branch : other.front();
      const Slice onto = is_ours_shorter ? survey_.slice_named(other.back()) : stack_.slices.back();
      const github::PullRequest* pull = survey_.pull_of(moved);
      const auto declaration = survey_.declared.find(moved);
      const std::string command =
          concat("git rebase --onto ", shell_quote(onto.revision), ' ', shell_quote(slice_.revision), ' ',
                 shell_quote(moved), pull != nullptr ? " && " + retarget_command(*pull, onto.branch) : "");
      next.report(
          "fork",
          concat("is not the only branch on ", slice_.shown(), ": ", other.front(), " builds on it too"),
          concat("if that is meant, ",
                 survey_.request.push != nullptr ? "set GATEHOUSE_SKIP=stack" : "name the branches to check",
                 "; to put ", moved, " on top, ", run_hint(command),
                 declaration != survey_.declared.end()
                     ? ", then " + declaration->second.how_to_move(moved, onto.branch)
                     : ""));
    }
  }

  static std::string command_for(const Strings& branches) { return "stack-check " + shell_line(branches); }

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
          survey_.branches.is_mainline(ref.branch) || survey_.is_no_slice(ref.branch) ||
          !survey_.is_on_spine(*slice_.tip, ref.tip) ||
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
  Restack restack_;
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
