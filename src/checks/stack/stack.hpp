#pragma once

#include "base/shell.hpp"
#include "checks/stack/figures.hpp"
#include "github/pull_request.hpp"
#include "model/finding.hpp"

namespace gatehouse::stack {

inline constexpr size_t max_slices = 100;

struct SliceFinding : Finding {
  /// It is fixed by editing a pull request, which may be possible only after the branches have been pushed.
  bool is_fixed_on_github = false;
};

/// One branch of a stack. Discovery sets the first group of members, and the checks set the rest.
struct Slice {
  std::string branch;
  /// How a git command has to name the tip, such as "origin/topic".
  std::string revision{};
  /// Whether the tip is that of a local branch.
  bool is_local = false;
  /// Nothing if this clone lacks the commit.
  std::optional<git::Oid> tip{};
  const github::PullRequest* pull = nullptr;
  /// The chains of branches outside the stack that also build on this slice, each bottom first.
  std::vector<Strings> side_branches{};

  /// Where the slice left trunk.
  git::Oid fork{};
  /// Its own commits, oldest first, and the commit that they follow.
  git::Oids commits{};
  git::Oid start{};
  /// The position of the slice that has, or once had, the commit `start`.
  std::optional<size_t> built_on{};
  /// Its commits that repeat a commit of a lower slice, each with the position of that slice.
  std::vector<std::pair<git::Oid, size_t>> duplicates{};
  /// If it was rebased without the slices below it: the commit at which each of those should now end.
  std::map<size_t, git::Oid> rewritten_lower_tips{};
  State state = State::open;
  /// "merge", "rebase" or "squash", if git shows how it landed.
  std::string landed_by{};
  /// The commit of trunk that completed a squash or a rebase.
  std::optional<git::Oid> landed_at{};
  std::optional<size_t> size{};
  /// The outcome of --build.
  std::string build{};
  std::vector<SliceFinding> findings{};

  bool is_open() const { return state == State::open; }
  /// Whether the slices above it still have to wait for it.
  bool is_unmerged() const { return is_open() || state == State::closed || state == State::missing; }
  bool has_open_pull() const { return pull != nullptr && pull->is_open() && is_open(); }
  /// Whether there is anything to measure or build.
  bool has_open_commits() const { return is_open() && !commits.empty(); }
  /// "topic (#12)".
  std::string display_name() const {
    return pull != nullptr ? concat(branch, " (", pull->display_name(), ')') : branch;
  }

  /// Adds the finding "stack/<kind>", whose message starts with the slice's name. verify() drops it if its
  /// level is `off`.
  SliceFinding& report(std::string_view kind, std::string_view message, std::string hint,
                       Level level = Level::error) {
    return findings.emplace_back(SliceFinding{{.code = concat("stack/", kind),
                                               .message = concat(display_name(), ' ', message),
                                               .hint = std::move(hint),
                                               .level = level}});
  }
};

struct Trunk {
  std::string branch;
  std::string revision;
  git::Oid tip;
};

struct Stack {
  Trunk trunk;
  /// Bottom first.
  std::vector<Slice> slices{};
  /// The pull request or branch that contains the whole change.
  std::optional<Slice> reference{};
  /// The branch that is checked out, pushed or named by --pr; empty if there is none.
  std::string checked_branch{};
  /// Where the order came from, such as "git-town".
  Strings sources{};
  /// The findings that do not belong to one slice.
  std::vector<Finding> findings{};

  /// The slice that the one at `position` will be merged into; null for trunk.
  const Slice* parent_of(size_t position) const {
    while (position-- > 0) {
      if (slices[position].is_unmerged()) {
        return &slices[position];
      }
    }
    return nullptr;
  }
  std::vector<const github::PullRequest*> pulls() const {
    std::vector<const github::PullRequest*> all;
    for (const Slice& slice : slices) {
      add_missing(all, {slice.pull});
    }
    std::erase(all, nullptr);
    return all;
  }
  const std::string& branch_or_trunk(const Slice* slice) const {
    return slice != nullptr ? slice->branch : trunk.branch;
  }
  std::optional<size_t> position_of(std::string_view branch) const {
    const auto found = std::ranges::find(slices, branch, &Slice::branch);
    return found != slices.end() ? std::optional(static_cast<size_t>(found - slices.begin())) : std::nullopt;
  }
};

/// The hint "run `<parts>`".
template <typename... Parts>
std::string run_hint(const Parts&... parts) {
  return concat("run `", parts..., '`');
}

inline std::string retarget_command(const github::PullRequest& pull, const std::string& base) {
  return concat("gh pr edit ", pull.number, " --base ", shell_quote(base));
}

}  // namespace gatehouse::stack
