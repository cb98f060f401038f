#include "git/fork_point.hpp"

#include <map>
#include <set>

#include "base/shell.hpp"
#include "git/history.hpp"

namespace gatehouse::git {
namespace {

/// Whether history is cut off at a commit newer than `base`, so that a later merge base may lie behind the
/// cut.
bool may_hide_merge_base(const Repository& repository, const Oid& base, const Oid& left, const Oid& right) {
  const std::string cuts = read_file(repository.common_dir() / "shallow").value_or("");
  if (cuts.empty() || base == left || base == right) {
    return false;
  }
  const std::string time = repository.run({"rev-list", "--timestamp", "-1", base.hex});
  const std::string roots =
      repository.run({"rev-list", "--max-parents=0", "--max-age=" + time.substr(0, time.find(' ')),
                      concat(left.hex, "...", right.hex)});
  return std::ranges::any_of(split(roots, '\n'),
                             [&cuts](std::string_view root) { return contains(cuts, root); });
}

/// After a merge from the base, a cut can hide the head's older commits, or that the base has some of those.
bool may_distort_range(const Repository& repository, const Oid& base, const Oid& head) {
  const std::string cuts = read_file(repository.common_dir() / "shallow").value_or("");
  const auto is_cut = [&cuts](std::string_view commit) { return contains(cuts, commit); };
  const std::string listing = cuts.empty()
                                  ? ""
                                  : repository.run({"rev-list", "--timestamp", "--parents", "--topo-order",
                                                    "--reverse", head.hex, '^' + base.hex});
  std::set<std::string_view> seen;
  for (const std::string_view line : split(listing, '\n')) {
    const Views fields = split(line, ' ');
    const bool starts_a_line = std::none_of(fields.begin() + 2, fields.end(),
                                            [&seen](auto parent) { return seen.contains(parent); });
    seen.insert(fields[1]);
    const std::string later_roots =
        starts_a_line ? repository.run({"rev-list", "--max-parents=0", concat("--max-age=", fields[0]),
                                        base.hex, concat('^', fields[1])})
                      : "";
    if (is_cut(fields[1]) || std::ranges::any_of(split(later_roots, '\n'), is_cut)) {
      return true;
    }
  }
  return false;
}

[[noreturn]] void throw_too_shallow(const Repository& repository, const Oid& base, const Oid& head) {
  throw Blocked(concat("this clone is too shallow to show where ", head.abbreviated(), " left ",
                       base.abbreviated(), "; run `", unshallow_command(repository), '`'));
}

}  // namespace

std::string unshallow_command(const Repository& repository) {
  // A shallow clone follows one branch, so --unshallow alone would not bring the base.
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

Oid require_whole_range(const Repository& repository, const Oid& base, const Oid& head) {
  Oid found = require_merge_base(repository, base, head);
  if (may_distort_range(repository, base, head)) {
    throw_too_shallow(repository, base, head);
  }
  return found;
}

}  // namespace gatehouse::git
