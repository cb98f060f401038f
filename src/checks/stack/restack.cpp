#include "checks/stack/restack.hpp"

#include <span>
#include "base/shell.hpp"
#include "git/config.hpp"

namespace gatehouse::stack {

Restack::Restack(Survey& survey, const Stack& stack, size_t position)
    : survey_(survey),
      graph_(survey.graph()),
      stack_(stack),
      position_(position),
      slice_(stack.slices[position]) {}

bool Restack::has_merge(const Slice& slice) const {
  return std::ranges::any_of(
      slice.commits, [this](const git::Oid& commit) { return graph_.find(commit)->parents.size() > 1; });
}

std::string Restack::git_for(const Slice& slice) const {
  const std::string folder = other_worktree_with(survey_.repository, slice.branch);
  return folder.empty() ? "git" : "git -C " + shell_quote(folder);
}

std::string Restack::in_checkout(const std::string& command) const {
  const std::string git = git_for(slice_);
  if (slice_.is_local) {
    return concat(git == "git" ? concat("git switch ", shell_quote(slice_.branch), " && ") : "", git, ' ',
                  command);
  }
  if (slice_.pull == nullptr && survey_.branches.published(slice_.branch) == nullptr) {
    return concat("git switch --detach ", shell_quote(slice_.revision), " && git ", command);
  }
  return concat(slice_.pull != nullptr ? concat("gh pr checkout ", slice_.pull->number)
                                       : "git switch " + shell_quote(slice_.branch),
                " && git ", command, " && git push --force-with-lease");
}

std::string Restack::rebase_with_children(const std::string& range) const {
  std::string one_by_one = concat(git_for(slice_), " rebase ", range, ' ', shell_quote(slice_.branch));
  const Slice* top = &slice_;
  for (const Slice& next : std::span(stack_.slices).subspan(position_ + 1)) {
    if (!next.is_local || !next.is_open() || !graph_.reaches(*next.tip, *top->tip) || has_merge(next)) {
      break;
    }
    one_by_one += concat(" && ", git_for(next), " rebase --onto ", shell_quote(top->branch), ' ',
                         top->tip->abbreviated(), ' ', shell_quote(next.branch));
    top = &next;
  }
  // --update-refs also moves backups, and leaves out merges and whatever is checked out when it starts.
  const bool has_bystander = std::ranges::any_of(survey_.branches.refs(), [&](const git::Branches::Ref& ref) {
    return ref.remote.empty() && graph_.reaches(*top->tip, ref.tip) && !stack_.position_of(ref.branch);
  });
  return top == &slice_ || has_bystander || has_merge(slice_) || contains(one_by_one, "git -C ")
             ? one_by_one
             : concat("git switch ", shell_quote(top->branch), " && git rebase ", range, " --update-refs");
}

std::string Restack::on_parent() const {
  const Slice* parent = stack_.parent_of(position_);
  const std::string onto = shell_quote(parent != nullptr ? parent->revision : stack_.trunk.revision);
  if (const auto* local = survey_.branches.local(slice_.branch);
      local != nullptr && !slice_.is_local && parent != nullptr) {
    survey_.graph().add({local->tip});
    if (graph_.reaches(local->tip, *parent->tip)) {
      return concat("your own copy is up to date, so ",
                    run_hint("git push --force-with-lease origin " + shell_quote(slice_.branch)));
    }
  }
  // A rebase would drop what was edited in a merge.
  if (has_merge(slice_) &&
      (parent == nullptr || (graph_.reaches(*parent->tip, slice_.start) && slice_.start != parent->tip))) {
    return run_hint(in_checkout("merge " + onto));
  }
  const std::string range = concat("--onto ", onto, ' ', slice_.start.abbreviated());
  return concat(has_merge(slice_)
                    ? "note any edits that its merge commits made, as they have to be made again, and "
                    : "",
                run_hint(slice_.is_local ? rebase_with_children(range) : in_checkout("rebase " + range)));
}

std::string Restack::parents_up() const {
  std::string command = "git switch " + shell_quote(slice_.branch);
  for (const auto& [lower, commit] : slice_.successors) {
    command += concat(" && git branch --force ", shell_quote(stack_.slices[lower].branch), ' ',
                      commit.abbreviated());
  }
  return run_hint(command);
}

}  // namespace gatehouse::stack
