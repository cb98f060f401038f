#include "checks/stack/merging.hpp"

#include <span>
#include "base/shell.hpp"

namespace gatehouse::stack {
namespace {

std::string merge_hint(const Slice& slice, const Trunk& trunk) {
  return slice.pull != nullptr ? run_hint(concat("gh pr merge ", slice.pull->number))
                               : run_hint(concat("gh pr create --head ", shell_quote(slice.branch),
                                                 " --base ", shell_quote(trunk.branch)));
}

class MergingCheck {
 public:
  MergingCheck(Survey& survey, Stack& stack, size_t position)
      : survey_(survey),
        stack_(stack),
        slice_(stack.slices[position]),
        parent_(stack.parent_of(position)),
        below_(std::span(stack.slices).first(position)),
        above_(std::span(stack.slices).subspan(position + 1)) {}

  void run(Level waiting) {
    switch (slice_.state) {
      case State::open:
        check_open(waiting);
        break;
      case State::landed:
        if (const auto open = std::ranges::find_if(
                below_, [](const Slice& lower) { return lower.is_open() && !lower.commits.empty(); });
            open != below_.end()) {
          slice_.report("out-of-order", concat("has landed before ", open->shown()),
                        merge_hint(*open, stack_.trunk));
        }
        break;
      case State::in_parent:
        slice_.report(
            "merged-into-parent",
            concat("was merged into ",
                   slice_.pull != nullptr && !slice_.pull->is_open() ? slice_.pull->base : parent_->branch,
                   ", and has not reached ", stack_.trunk.branch),
            parent_ != nullptr ? "it lands with its parent: " + merge_hint(*parent_, stack_.trunk) : "",
            slice_.pull != nullptr ? Level::error : Level::warn);
        break;
      case State::stranded:
        report_stranded();
        break;
      case State::closed:
        slice_.report(has_open_above() ? "gap" : "closed", "was closed without being merged",
                      run_hint(concat("gh pr reopen ", slice_.pull->number)),
                      has_open_above() ? Level::error : Level::note);
        break;
      case State::missing:
        report_missing();
        break;
    }
  }

 private:
  bool has_open_above() const { return std::ranges::any_of(above_, &Slice::is_open); }
  const std::string& right_base() const { return parent_ != nullptr ? parent_->branch : stack_.trunk.branch; }

  void check_open(Level waiting) {
    const github::PullRequest* pull = slice_.pull;
    if (pull == nullptr) {
      if (std::ranges::any_of(above_, &Slice::has_open_pull)) {
        slice_.report("no-pull-request",
                      "has no pull request, so those above it do not reach " + stack_.trunk.branch,
                      concat(run_hint(concat("gh pr create --head ", shell_quote(slice_.branch), " --base ",
                                             shell_quote(right_base()))),
                             ", or list it under `long-lived`"),
                      Level::warn);
      }
      return;
    }
    if (!slice_.tip) {
      slice_.block("not-fetched", "has commits that this clone lacks",
                   run_hint(concat(
                       "git fetch origin refs/pull/", pull->number, "/head",
                       pull->head_commit ? "" : shell_quote(concat(":refs/remotes/origin/", pull->head)))));
    }
    if (slice_.is_local && pull->head_commit && survey_.request.push == nullptr &&
        !survey_.graph().reaches(*slice_.tip, *pull->head_commit) && slice_.tip != pull->head_commit) {
      slice_.report("differs", "is not what its pull request has",
                    concat("`stack-check --pr ", pull->number, "` checks that"), Level::note);
    }
    // No pull request can go into a branch of a fork.
    const bool is_for_trunk = parent_ == nullptr || (parent_->pull != nullptr && parent_->pull->is_from_fork);
    if (is_for_trunk ? pull->base != stack_.trunk.branch && !survey_.branches.is_mainline(pull->base)
                     : pull->base != parent_->branch) {
      const std::string& base = is_for_trunk ? stack_.trunk.branch : parent_->branch;
      slice_.report("wrong-base", concat("goes into ", pull->base, " instead of ", base),
                    run_hint(retarget_command(*pull, base)));
    }
    if (const auto open = std::ranges::find_if(below_, &Slice::has_open_pull);
        open != below_.end() && slice_.branch == stack_.focus) {
      slice_.report("below-open", concat("is not mergeable while ", open->shown(), " below it is open"),
                    concat("first ", merge_hint(*open, stack_.trunk), ", then check again"), waiting);
    }
  }

  void report_stranded() {
    const std::string commits = slice_.tip && !slice_.commits.empty()
                                    ? concat(slice_.start.abbreviated(), "..", slice_.tip->abbreviated())
                                    : "";
    const std::string pick = commits.empty() ? concat("gh pr diff ", slice_.pull->number, " --patch | git am")
                                             : "git cherry-pick " + commits;
    slice_.report(
        "stranded",
        concat("was merged into ", slice_.pull->base, ", which does not take it to ", stack_.trunk.branch),
        concat("it counts as stranded until its change has landed; to send it again, ",
               run_hint(concat("git switch -c ", shell_quote(slice_.pull->head + "-again"), ' ',
                               shell_quote(stack_.trunk.revision), " && ", pick, " && gh pr create --base ",
                               shell_quote(stack_.trunk.branch)))));
  }

  void report_missing() {
    if (above_.empty()) {
      slice_.report("gap", "is in the stack, but there is no such branch",
                    "run `git fetch`, or take it out of the stack", Level::warn);
      return;
    }
    const Slice& child = above_.front();
    const auto declaration = survey_.declared.find(child.branch);
    const std::string move = declaration != survey_.declared.end()
                                 ? declaration->second.how_to_move(child.branch, right_base())
                             : child.pull != nullptr ? run_hint(retarget_command(*child.pull, right_base()))
                                                     : "take it out of the stack";
    slice_.report("gap", concat("is the parent of ", child.shown(), ", but there is no such branch"),
                  concat("run `git fetch` or, if it has landed, ", move),
                  parent_ == nullptr && child.pull == nullptr ? Level::warn : Level::error);
  }

  Survey& survey_;
  const Stack& stack_;
  Slice& slice_;
  const Slice* parent_;
  std::span<const Slice> below_;
  std::span<const Slice> above_;
};

/// Where a branch is on the remote before a push and after it.
struct Move {
  std::optional<git::Oid> before;
  std::optional<git::Oid> after;
  /// Null if the push leaves it where it is.
  const PushInfo::Ref* pushed = nullptr;
};

Move move_of(const Survey& survey, const std::string& branch) {
  const auto& refs = survey.request.push->refs;
  if (const auto pushed = std::ranges::find(refs, branch, &PushInfo::Ref::branch); pushed != refs.end()) {
    return {pushed->remote_commit, pushed->commit, &*pushed};
  }
  const auto* published = survey.branches.published(branch);
  return published != nullptr ? Move{published->tip, published->tip} : Move{};
}

bool ends_within(const Survey& survey, const Move& head, const Move& base) {
  const auto is_within = [&survey](const std::optional<git::Oid>& inner,
                                   const std::optional<git::Oid>& outer) {
    return inner && outer && is_ancestor(survey.repository, inner->hex, outer->hex);
  };
  return is_within(head.after, base.after) && !is_within(head.before, base.before);
}

}  // namespace

void check_merging(Survey& survey, Stack& stack, Level waiting) {
  for (size_t i = 0; i < stack.slices.size(); ++i) {
    MergingCheck(survey, stack, i).run(waiting);
  }
}

std::vector<Finding> closed_by_push(const Survey& survey, const PushInfo::Ref& ref) {
  auto pulls = survey.request.pulls->from(ref.branch);
  // Pushing a pull request's commits to trunk is one way to merge it.
  if (!survey.branches.is_mainline(ref.branch)) {
    add_missing(pulls, survey.request.pulls->into(ref.branch));
  }
  std::vector<Finding> findings;
  for (const github::PullRequest* pull : pulls) {
    const Move head = pull->is_from_fork ? Move{} : move_of(survey, pull->head);
    const Move base = move_of(survey, pull->base);
    if (!pull->is_open() || (head.pushed != nullptr ? head.pushed : base.pushed) != &ref ||
        (base.pushed != nullptr && survey.branches.is_mainline(pull->base))) {
      continue;
    }
    // Either the pull request's data or the last fetch may be out of date.
    if (ends_within(survey, head, base) ||
        (head.pushed == nullptr && ends_within(survey, {pull->head_commit, pull->head_commit}, base))) {
      const auto& trunks = survey.branches.trunks();
      findings.push_back(
          {.code = "stack/closes-pull-request",
           .message = concat("this push puts all of ", pull->head, " into ", pull->base,
                             ", so GitHub would close ", pull->shown(), " as merged, for good"),
           .hint = survey.branches.is_mainline(pull->base) || trunks.empty()
                       ? concat("commit to it first, or ", run_hint(concat("gh pr close ", pull->number)))
                       : concat("first ", run_hint(retarget_command(*pull, trunks.front().branch)),
                                "; after the push, `stack-check` gives the right bases")});
    }
  }
  return findings;
}

}  // namespace gatehouse::stack
