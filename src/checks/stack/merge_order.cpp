#include "checks/stack/checks.hpp"

namespace gatehouse::stack {
namespace {

std::string create_pull_hint(const Slice& slice, const std::string& base) {
  return run_hint("gh pr create --head ", shell_quote(slice.branch), " --base ", shell_quote(base));
}

struct MergeOrderCheck : SliceInStack {
  const github::PullRequest* pull = slice.pull;
  const std::string& trunk = stack.trunk.branch;

  std::string merge_hint(const Slice& which) const {
    return which.pull != nullptr ? run_hint("gh pr merge ", which.pull->number)
                                 : create_pull_hint(which, trunk);
  }

  void run() const {
    const bool has_open_above = std::ranges::any_of(above(), &Slice::is_open);
    switch (slice.state) {
      case State::open:
        if (pull != nullptr) {
          check_open_pull();
        } else if (std::ranges::any_of(above(), &Slice::has_open_pull)) {
          slice.report("no-pull-request", "has no pull request, so the slices above it cannot reach " + trunk,
                       create_pull_hint(slice, stack.branch_or_trunk(parent)) +
                           ", or list the branch under `long-lived`",
                       Level::warn);
        }
        break;
      case State::landed:
        if (const auto open = std::ranges::find_if(below(), &Slice::has_open_commits);
            open != below().end()) {
          slice.report("out-of-order", "has landed before " + open->display_name(), merge_hint(*open));
        }
        break;
      case State::in_parent:
        slice.report(
            "merged-into-parent",
            concat("was merged into ", pull != nullptr && !pull->is_open() ? pull->base : parent->branch,
                   ", and has not reached ", trunk),
            parent != nullptr ? "it will land with its parent: " + merge_hint(*parent) : "",
            pull != nullptr ? Level::error : Level::warn);
        break;
      case State::stranded:
        report_stranded();
        break;
      case State::closed:
        slice.report(has_open_above ? "gap" : "closed", "was closed without being merged",
                     run_hint("gh pr reopen ", pull->number), has_open_above ? Level::error : Level::note);
        break;
      case State::missing:
        report_missing();
        break;
    }
  }

  void check_open_pull() const {
    if (!slice.tip) {
      const std::string destination =
          pull->head_commit ? "" : shell_quote(":refs/remotes/origin/" + pull->head);
      slice
          .report("not-fetched", "has commits that this clone lacks",
                  run_hint("git fetch origin refs/pull/", pull->number, "/head", destination))
          .blocks = true;
    }
    if (slice.is_local && pull->head_commit && context.request.push == nullptr &&
        !graph.reaches(*slice.tip, *pull->head_commit) && slice.tip != pull->head_commit) {
      slice.report("differs", "differs from its pull request",
                   "to check the pull request instead, " + run_hint("stack-check --pr ", pull->number),
                   Level::note);
    }
    // A pull request cannot go into a branch of a fork.
    const bool goes_into_trunk = parent == nullptr || (parent->pull != nullptr && parent->pull->is_from_fork);
    const std::string& base = goes_into_trunk ? trunk : parent->branch;
    if (pull->base != base && !(goes_into_trunk && context.branches.is_mainline(pull->base))) {
      slice
          .report("wrong-base", concat("goes into ", pull->base, " instead of ", base),
                  run_hint(retarget_command(*pull, base)))
          .is_fixed_on_github = true;
    }
    if (const auto open = std::ranges::find_if(below(), &Slice::has_open_pull);
        open != below().end() && slice.branch == stack.checked_branch) {
      // Only CI can stop a merge. Elsewhere, an open slice below is the normal state of a stack.
      const Level highest = context.request.is_in_ci           ? Level::error
                            : context.uses_pull_request_tips() ? Level::note
                                                               : Level::off;
      slice.report("below-open", concat("is not mergeable while ", open->display_name(), " below it is open"),
                   concat("first ", merge_hint(*open), ", then check again"),
                   std::min(context.settings.merge_order, highest));
    }
  }

  void report_stranded() const {
    const std::string apply =
        slice.tip && !slice.commits.empty()
            ? concat("git cherry-pick ", slice.start.abbreviated(), "..", slice.tip->abbreviated())
            : concat("gh pr diff ", pull->number, " --patch | git am");
    slice.report(
        "stranded", concat("was merged into ", pull->base, ", which will not take it to ", trunk),
        "this is reported until its change has landed; to open a new pull request for it, " +
            run_hint("git switch -c ", shell_line(Strings{pull->head + "-again", stack.trunk.revision}),
                     " && ", apply, " && gh pr create --base ", shell_quote(trunk)));
  }

  void report_missing() const {
    if (above().empty()) {
      slice.report("gap", "is in the stack, but there is no such branch",
                   "run `git fetch`, or take it out of the stack", Level::warn);
      return;
    }
    const Slice& child = above().front();
    const std::string reparent = context.reparent_hint(child.branch, stack.branch_or_trunk(parent));
    slice.report(
        "gap", concat("is the parent of ", child.display_name(), ", but there is no such branch"),
        "run `git fetch` or, if it has landed, " + (reparent.empty() ? "take it out of the stack" : reparent),
        parent == nullptr && child.pull == nullptr ? Level::warn : Level::error);
  }
};

/// Where a branch is on the remote, before and after a push.
struct RefUpdate {
  std::optional<git::Oid> before;
  std::optional<git::Oid> after;
  /// Null if the branch is not part of the push.
  const PushInfo::Ref* pushed = nullptr;
};

RefUpdate update_of(const StackContext& context, const std::string& branch) {
  const auto& refs = context.request.push->refs;
  if (const auto pushed = std::ranges::find(refs, branch, &PushInfo::Ref::branch); pushed != refs.end()) {
    return {pushed->remote_commit, pushed->commit, &*pushed};
  }
  const auto* published = context.branches.published(branch);
  return published != nullptr ? RefUpdate{published->tip, published->tip} : RefUpdate{};
}

bool becomes_merged(const git::Repository& repository, const RefUpdate& head, const RefUpdate& base) {
  const auto is_merged = [&repository](const std::optional<git::Oid>& commit,
                                       const std::optional<git::Oid>& into) {
    return commit && into && is_ancestor(repository, commit->hex, into->hex);
  };
  return is_merged(head.after, base.after) && !is_merged(head.before, base.before);
}

}  // namespace

void check_merge_order(const SliceInStack& at) {
  MergeOrderCheck{at}.run();
}

std::vector<Finding> pulls_closed_by_push(const StackContext& context, const PushInfo::Ref& ref) {
  auto pulls = context.request.pulls->from(ref.branch);
  // Pushing the commits of a pull request to trunk is a valid way to merge it.
  if (!context.branches.is_mainline(ref.branch)) {
    add_missing(pulls, context.request.pulls->into(ref.branch));
  }
  std::vector<Finding> findings;
  for (const github::PullRequest* pull : pulls) {
    const RefUpdate head = pull->is_from_fork ? RefUpdate{} : update_of(context, pull->head);
    const RefUpdate base = update_of(context, pull->base);
    const bool goes_into_trunk = context.branches.is_mainline(pull->base);
    if (!pull->is_open() || (head.pushed != nullptr ? head.pushed : base.pushed) != &ref ||
        (base.pushed != nullptr && goes_into_trunk)) {
      continue;
    }
    // Either the data of the pull request or the last fetch may be out of date, so both heads are tried.
    if (becomes_merged(context.repository, head, base) ||
        (head.pushed == nullptr &&
         becomes_merged(context.repository, {pull->head_commit, pull->head_commit}, base))) {
      const auto& trunks = context.branches.trunks();
      findings.push_back(
          {.code = "stack/closes-pull-request",
           .message =
               concat("this push puts all of ", pull->head, " into ", pull->base, ", so GitHub would close ",
                      pull->display_name(), " as merged, which cannot be undone"),
           .hint = goes_into_trunk || trunks.empty()
                       ? "commit to it first, or " + run_hint("gh pr close ", pull->number)
                       : concat("first ", run_hint(retarget_command(*pull, trunks.front().branch)),
                                "; after the push, `stack-check` tells you the right bases")});
    }
  }
  return findings;
}

}  // namespace gatehouse::stack
