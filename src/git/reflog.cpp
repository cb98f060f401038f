#include "git/reflog.hpp"

namespace gatehouse::git {
namespace {

bool is_commit_expression(std::string_view revision) {
  constexpr size_t shortest_object_name = 7;
  return revision.find_first_of("~^") != std::string_view::npos ||
         (revision.size() >= shortest_object_name && is_hexadecimal(revision));
}

void add_entry(BranchHistory& history, std::string_view branch, const Oid& commit, std::string_view action) {
  constexpr std::string_view created = "branch: Created from ";
  const std::string own_copy = concat('/', branch);
  const bool only_moved = action.starts_with("branch: ") || action.starts_with("Branch: ") ||
                          action.starts_with("reset: ") || action.ends_with("Fast-forward");
  history.is_recorded = true;
  // Entries arrive newest first. A reset to HEAD does not count, because `git stash` makes one.
  if (history.was_reset) {
    history.before_reset.insert(commit);
  }
  history.was_reset = history.was_reset || action.starts_with("branch: Reset") ||
                      (action.starts_with("reset: ") && !action.ends_with(" HEAD"));
  if (!only_moved) {
    history.made_here.insert(commit);
  } else if (action.ends_with(own_copy) || contains(action, own_copy + ':') || action.starts_with("pull")) {
    history.fetched.insert(commit);
  } else if (action.starts_with(created)) {
    history.start = commit;
    history.is_cut = is_commit_expression(action.substr(created.size()));
  }
}

}  // namespace

BranchHistory::Claim BranchHistory::claim_on(const Oid& commit) const {
  return is_cut && start == commit    ? Claim::cut_at
         : made_here.contains(commit) ? Claim::made
         : fetched.contains(commit)   ? Claim::fetched
                                      : Claim::none;
}

Oids BranchHistory::known_commits() const {
  Oids commits = start ? Oids{*start} : Oids{};
  append(commits, made_here);
  append(commits, fetched);
  return commits;
}

void Reflogs::load(const Strings& branches) {
  std::string request;
  for (const std::string& branch : branches.empty() ? branches : branches + std::exchange(expected_, {})) {
    request += known_.try_emplace(branch).second ? concat(branch_prefix, branch, '\n') : "";
  }
  if (request.empty()) {
    return;
  }
  const ProcessResult reply = repository_.try_run(
      {"log", "--walk-reflogs", "--no-show-signature", "--format=%H %gD %gs", "--stdin", "--"}, request);
  for (const std::string_view line : split(reply.out, '\n')) {
    // "<commit> refs/heads/<branch>@{<number>} <action>"
    const size_t name = line.find(' ') + 1 + branch_prefix.size();
    const size_t name_end = line.find("@{");
    if (const auto found = known_.find(line.substr(name, name_end - name)); found != known_.end()) {
      add_entry(found->second, found->first, Oid(line.substr(0, line.find(' '))),
                line.substr(line.find(' ', name_end) + 1));
    }
  }
}

const BranchHistory& Reflogs::of(const std::string& branch) {
  load({branch});
  return known_.at(branch);
}

}  // namespace gatehouse::git
