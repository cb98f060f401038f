#include "checks/stack/checks.hpp"
#include "git/config.hpp"

namespace gatehouse::stack {
namespace {

struct RestackHint : SliceInStack {
  bool has_merge_commit(const Slice& which) const {
    return std::ranges::any_of(
        which.commits, [this](const git::Oid& commit) { return graph.find(commit)->parents.size() > 1; });
  }

  /// "git", or "git -C <folder>" for a branch that another worktree has checked out.
  std::string git_for(const Slice& which) const {
    const std::string folder = other_worktree_with(context.repository, which.branch);
    return folder.empty() ? "git" : "git -C " + shell_quote(folder);
  }

  /// Runs a git command in a checkout of the slice, and pushes the result if the slice is not a local branch.
  std::string in_checkout(const std::string& command) const {
    const std::string git_switch = "git switch " + shell_quote(slice.branch);
    if (slice.is_local) {
      const std::string git = git_for(slice);
      return concat(git == "git" ? git_switch + " && " : "", git, ' ', command);
    }
    if (slice.pull == nullptr && context.branches.published(slice.branch) == nullptr) {
      return concat("git switch --detach ", shell_quote(slice.revision), " && git ", command);
    }
    return concat(slice.pull != nullptr ? concat("gh pr checkout ", slice.pull->number) : git_switch,
                  " && git ", command, " && git push --force-with-lease");
  }

  /// Not with --update-refs, which needs git 2.38 and would also move backups.
  std::string rebase_with_children(const std::string& range) const {
    std::string one_by_one = concat(git_for(slice), " rebase ", range, ' ', shell_quote(slice.branch));
    const Slice* top = &slice;
    for (const Slice& next : above()) {
      if (!next.is_local || !next.is_open() || !graph.reaches(*next.tip, *top->tip) ||
          has_merge_commit(next)) {
        break;
      }
      one_by_one += concat(" && ", git_for(next), " rebase --onto ",
                           shell_line(Strings{top->branch, top->tip->abbreviated(), next.branch}));
      top = &next;
    }
    return one_by_one;
  }

  std::string text() const {
    if (const auto* local = context.branches.local(slice.branch);
        local != nullptr && !slice.is_local && parent != nullptr) {
      context.graph().add({local->tip});
      if (graph.reaches(local->tip, *parent->tip)) {
        return "your own copy is up to date, so " +
               run_hint("git push --force-with-lease origin ", shell_quote(slice.branch));
      }
    }
    const std::string onto = shell_quote(parent != nullptr ? parent->revision : stack.trunk.revision);
    // A rebase would drop the edits that were made in a merge commit.
    if (has_merge_commit(slice) &&
        (parent == nullptr || (graph.reaches(*parent->tip, slice.start) && slice.start != parent->tip))) {
      return run_hint(in_checkout("merge " + onto));
    }
    const std::string range = concat("--onto ", onto, ' ', slice.start.abbreviated());
    return concat(has_merge_commit(slice)
                      ? "a rebase drops any edits made in its merge commits, so note those first, and then "
                      : "",
                  run_hint(slice.is_local ? rebase_with_children(range) : in_checkout("rebase " + range)));
  }
};

}  // namespace

std::string restack_hint(const SliceInStack& at) {
  return RestackHint{at}.text();
}

}  // namespace gatehouse::stack
