#include "git/fork_point.hpp"

#include <set>

#include "base/shell.hpp"
#include "git/history.hpp"

namespace gatehouse::git {
namespace {

/// Whether history is cut off at a commit newer than `base`, so that a newer merge base may be hidden.
bool may_hide_merge_base(const Repository& repository, const Oid& base, const Oid& left, const Oid& right) {
  const std::string shallow_commits = read_file(repository.common_dir() / "shallow").value_or("");
  if (shallow_commits.empty() || base == left || base == right) {
    return false;
  }
  const std::string time = repository.run({"rev-list", "--timestamp", "-1", base.hex});
  const std::string roots =
      repository.run({"rev-list", "--max-parents=0", "--max-age=" + time.substr(0, time.find(' ')),
                      concat(left.hex, "...", right.hex)});
  return std::ranges::any_of(split(roots, '\n'), [&shallow_commits](std::string_view root) {
    return contains(shallow_commits, root);
  });
}

/// After a merge from the base, the shallow boundary can hide older commits of the head, or hide that the
/// base already has some of them.
bool may_hide_part_of_range(const Repository& repository, const Oid& base, const Oid& head) {
  const std::string shallow_commits = read_file(repository.common_dir() / "shallow").value_or("");
  const auto is_cut = [&shallow_commits](std::string_view commit) {
    return contains(shallow_commits, commit);
  };
  const std::string listing = shallow_commits.empty()
                                  ? ""
                                  : repository.run({"rev-list", "--timestamp", "--parents", "--topo-order",
                                                    "--reverse", head.hex, '^' + base.hex});
  std::set<std::string_view> seen;
  for (const std::string_view line : split(listing, '\n')) {
    const Views fields = split(line, ' ');
    const bool has_no_parent_in_range = std::none_of(fields.begin() + 2, fields.end(),
                                                     [&seen](auto parent) { return seen.contains(parent); });
    seen.insert(fields[1]);
    const std::string later_roots =
        has_no_parent_in_range
            ? repository.run({"rev-list", "--max-parents=0", concat("--max-age=", fields[0]), base.hex,
                              concat('^', fields[1])})
            : "";
    if (is_cut(fields[1]) || std::ranges::any_of(split(later_roots, '\n'), is_cut)) {
      return true;
    }
  }
  return false;
}

[[noreturn]] void throw_too_shallow(const Repository& repository, const Oid& base, const Oid& head) {
  throw Blocked(concat("this clone is too shallow to show the merge base of ", head.abbreviated(), " and ",
                       base.abbreviated(), "; run `", unshallow_command(repository), '`'));
}

}  // namespace

std::string unshallow_command(const Repository& repository) {
  // A shallow clone tracks only one branch, so --unshallow alone would not fetch the base.
  const std::string remotes = repository.run({"remote"});
  const std::string remote(remotes.empty() || includes(split(remotes, '\n'), "origin") ? "origin"
                                                                                       : first_line(remotes));
  return concat("git fetch --unshallow ", shell_quote(remote), ' ',
                shell_quote(concat("+refs/heads/*:refs/remotes/", remote, "/*")));
}

Oid require_merge_base(const Repository& repository, const Oid& base, const Oid& head) {
  const auto found = merge_base(repository, base, head);
  if (found && !may_hide_merge_base(repository, *found, base, head)) {
    return *found;
  }
  if (repository.is_shallow()) {
    throw_too_shallow(repository, base, head);
  }
  throw UnrelatedHistories(
      concat(base.abbreviated(), " and ", head.abbreviated(),
             " have no common commit; name a base that this branch started from with --base"));
}

Oid require_complete_range(const Repository& repository, const Oid& base, const Oid& head) {
  Oid found = require_merge_base(repository, base, head);
  if (may_hide_part_of_range(repository, base, head)) {
    throw_too_shallow(repository, base, head);
  }
  return found;
}

}  // namespace gatehouse::git
