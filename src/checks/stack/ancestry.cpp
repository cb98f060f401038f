#include "checks/stack/checks.hpp"

namespace gatehouse::stack {
namespace {

struct AncestryCheck : SliceInStack {
  const git::DeclaredParent* recorded = context.recorded_parent(slice.branch);
  /// The slice that it actually builds on; null for trunk.
  const Slice* actual_parent = slice.built_on ? &stack.slices[*slice.built_on] : nullptr;

  void run() const {
    if (slice.is_unmerged() && !above().empty()) {
      std::ranges::for_each(slice.side_branches, [this](const Strings& chain) { report_side_branch(chain); });
    }
    if (!slice.is_open() || !slice.tip || (parent != nullptr && !parent->tip)) {
      return;
    }
    if (graph.find(*slice.tip) == nullptr || (parent != nullptr && parent->tip == slice.tip)) {
      report_empty(slice, "has no commit of its own");
    } else if (parent != nullptr && graph.reaches(*parent->tip, *slice.tip)) {
      report_reversed_order();
    } else {
      const bool is_stale = check_parent();
      check_duplicates(is_stale);
      check_skipped_branches();
      check_parent_is_pushed();
    }
  }

  /// Returns whether the slice builds on an old version of its parent.
  bool check_parent() const {
    if (parent == nullptr || graph.find(*parent->tip) == nullptr || graph.reaches(*slice.tip, *parent->tip)) {
      check_leftover_commits();
      return false;
    }
    if (actual_parent == nullptr || actual_parent < parent) {
      slice.report(
          "fork",
          concat("builds on ", actual_parent != nullptr ? actual_parent->display_name() : stack.trunk.branch,
                 ", and not on ", parent->display_name()),
          restack_hint(*this));
      return false;
    }
    if (actual_parent == parent && slice.is_local && slice.rewritten_lower_tips.contains(*slice.built_on)) {
      std::string command = "git switch " + shell_quote(slice.branch);
      for (const auto& [lower, commit] : slice.rewritten_lower_tips) {
        command += concat(" && git branch --force ", shell_quote(stack.slices[lower].branch), ' ',
                          commit.abbreviated());
      }
      slice.report(
          "stale-parent",
          concat("was rewritten without ", parent->display_name(), ", and has newer versions of its commits"),
          run_hint(command));
    } else {
      slice.report("stale-parent",
                   concat("does not contain the tip of ", parent->display_name(),
                          graph.reaches(*parent->tip, slice.start) ? ", which has moved on"
                                                                   : ", but another version of it"),
                   restack_hint(*this));
    }
    return true;
  }

  /// Looks for the commits of a lower slice that has landed, or that has been reset and no longer has them.
  void check_leftover_commits() const {
    const bool follows_landed =
        actual_parent != nullptr ? actual_parent->state == State::landed : slice.start != slice.fork;
    // Once the slice has merged a trunk that contains them, its pull request no longer shows them.
    if (follows_landed && graph.trunk_bases(slice.start) == graph.trunk_bases(*slice.tip)) {
      slice.report("landed-parent",
                   actual_parent != nullptr ? concat("still contains the commits of ",
                                                     actual_parent->display_name(), ", which has landed")
                                            : "still contains commits that have landed",
                   restack_hint(*this), Level::warn);
    } else if (parent != nullptr && !slice.commits.empty() &&
               context.reflog_of(parent->branch).before_reset.contains(slice.commits.front())) {
      slice.report("handed-over",
                   concat("contains \"", graph.find(slice.commits.front())->subject,
                          "\", which was taken out of ", parent->display_name()),
                   concat("if you do not want it here either, drop it with `git rebase -i ",
                          slice.start.abbreviated(), ' ', shell_quote(slice.branch), '`'),
                   Level::note);
    }
  }

  void check_parent_is_pushed() const {
    const PushInfo* push = context.request.push;
    const auto* published =
        push != nullptr && parent != nullptr ? context.branches.published(parent->branch) : nullptr;
    if (published != nullptr && published->tip != parent->tip &&
        push->find(parent->branch, context.branches) == nullptr && graph.reaches(*slice.tip, *parent->tip)) {
      slice.report(
          "parent-not-pushed",
          concat("builds on commits of ", parent->display_name(), " that the remote lacks"),
          run_hint("git push --force-with-lease ", shell_line(Strings{published->remote, parent->branch})),
          Level::warn);
    }
  }

  void check_duplicates(bool is_stale) const {
    for (const auto& [commit, owner] : slice.duplicates) {
      const Slice& lower = stack.slices[owner];
      const bool is_own = includes(slice.commits, commit);
      // The old commits of a rebased parent are not reported, because the hint for the stale parent drops
      // them.
      if (lower.is_unmerged() &&
          (is_own || !is_stale || (lower.fork == slice.fork && slice.rewritten_lower_tips.empty()))) {
        // On top of the original, a copy can only have applied after a revert. Dropping it would change the
        // result.
        const bool is_reapplied = is_own && graph.reaches(commit, *lower.tip);
        slice.report(
            "duplicate-commit",
            concat("repeats \"", graph.find(commit)->subject, "\" of ", lower.display_name(), " as ",
                   commit.abbreviated()),
            is_reapplied
                ? concat("reword it if it is meant to apply again, or else drop it, with `git rebase -i ",
                         commit.abbreviated(), "^ ", shell_quote(slice.branch), '`')
                : restack_hint(*this));
        return;
      }
    }
  }

  /// The finding goes to the next slice, so that this one can still be pushed and merged.
  void report_side_branch(const Strings& chain) const {
    Slice& next = above().front();
    // The hint puts the shorter chain on top of the longer one.
    const bool is_stack_shorter = chain.size() > above().size();
    const std::string& moved = is_stack_shorter ? next.branch : chain.front();
    const Slice onto = is_stack_shorter ? context.slice_named(chain.back()) : stack.slices.back();
    const github::PullRequest* pull = context.pull_of(moved);
    const git::DeclaredParent* moved_record = context.recorded_parent(moved);
    next.report(
        "fork",
        concat("is not the only branch on ", slice.display_name(), ": ", chain.front(), " builds on it too"),
        concat("if that is intended, ",
               context.request.push != nullptr ? "set GATEHOUSE_SKIP=stack" : "name the branches to check",
               "; to put ", moved, " on top, ",
               run_hint("git rebase --onto ", shell_line(Strings{onto.revision, slice.revision, moved}),
                        pull != nullptr ? " && " + retarget_command(*pull, onto.branch) : ""),
               moved_record != nullptr ? ", then " + moved_record->reparent_hint(moved, onto.branch) : ""));
  }

  Strings branch_names() const { return transformed<Strings>(stack.slices, &Slice::branch); }

  void report_reversed_order() const {
    Strings names = branch_names();
    const auto commit_count = [this](const std::string& branch) {
      const auto& tip = stack.slices[*stack.position_of(branch)].tip;
      return tip ? graph.history(*tip).size() : 0;
    };
    std::stable_sort(names.begin(), names.end(),
                     [&](const auto& a, const auto& b) { return commit_count(a) < commit_count(b); });
    const Slice* grandparent = stack.parent_of(*stack.position_of(parent->branch));
    slice.report("order", concat("is contained in ", parent->display_name(), ", so it has to come before it"),
                 recorded != nullptr
                     ? recorded->reparent_hint(slice.branch, stack.branch_or_trunk(grandparent))
                     : concat("the commits are in the order of `stack-check ", shell_line(names), '`'));
  }

  /// A branch that ends among the slice's commits is a slice that was left out, unless it is a backup.
  void check_skipped_branches() const {
    if (context.request.branches.empty() && recorded == nullptr) {
      return;
    }
    for (const git::Branches::Ref& ref : context.branches.refs()) {
      if (!ref.remote.empty() || ref.tip == slice.tip || graph.find(ref.tip) == nullptr ||
          !includes(slice.commits, ref.tip) || stack.position_of(ref.branch) ||
          context.branches.is_mainline(ref.branch) || context.is_excluded(ref.branch) ||
          !context.is_first_parent_ancestor(*slice.tip, ref.tip) ||
          context.claim_of(ref.branch, ref.tip) < context.claim_of(slice.branch, ref.tip)) {
        continue;
      }
      Strings names = branch_names();
      names.insert(names.begin() + static_cast<ptrdiff_t>(position), ref.branch);
      slice.report("gap", concat("builds on ", ref.branch, ", which the stack leaves out"),
                   recorded != nullptr ? recorded->reparent_hint(slice.branch, ref.branch)
                                       : run_hint("stack-check ", shell_line(names)),
                   position > 0 ? Level::error : Level::warn);
      return;
    }
  }
};

}  // namespace

void report_empty(Slice& slice, std::string_view message) {
  slice.report("empty", message,
               concat("commit to it, or drop it with `",
                      slice.has_open_pull() ? concat("gh pr close ", slice.pull->number)
                                            : "git branch -D " + shell_quote(slice.branch),
                      '`'));
}

void check_ancestry(const SliceInStack& at) {
  AncestryCheck{at}.run();
}

}  // namespace gatehouse::stack
