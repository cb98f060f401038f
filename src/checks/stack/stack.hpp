#pragma once

#include "checks/stack/figures.hpp"
#include "github/pull_request.hpp"
#include "model/result.hpp"

namespace gatehouse::stack {

struct Slice {
  std::string branch;
  /// What a git command has to call its tip.
  std::string revision{};
  bool is_local = false;
  /// Nothing if this clone lacks it.
  std::optional<git::Oid> tip{};
  const github::PullRequest* pull = nullptr;
  /// Lines of branches outside the stack that build on it, each bottom first.
  std::vector<Strings> offshoots{};

  /// Where it left trunk, and where its own commits start. Those are oldest first.
  git::Oid fork{};
  git::Oid start{};
  git::Oids commits{};
  /// The slice that `start` is, or once was, a commit of.
  std::optional<size_t> sits_on{};
  /// Its commits that repeat one of a lower slice, with that slice.
  std::vector<std::pair<git::Oid, size_t>> copies{};
  /// Where it was rebased without the slices below it: the commit that each of those should now end at.
  std::map<size_t, git::Oid> successors{};

  State state = State::open;
  /// "merge", "rebase" or "squash", where git shows it.
  std::string landed_by{};
  std::optional<size_t> size{};
  /// What its gates gave, if they were to run.
  std::string build{};
  std::vector<Finding> findings{};

  bool is_open() const { return state == State::open; }
  /// Whether the slices above it have to wait for it.
  bool is_pending() const { return is_open() || state == State::closed || state == State::missing; }
  bool has_open_pull() const { return pull != nullptr && pull->is_open() && is_open(); }
  /// "topic (#12)".
  std::string shown() const { return pull != nullptr ? concat(branch, " (", pull->shown(), ')') : branch; }
  /// `message` follows the slice's name. Nothing is added at Level::off.
  void report(std::string_view kind, std::string_view message, std::string hint, Level level = Level::error);
  /// The same for what could not be checked.
  void block(std::string_view kind, std::string_view message, std::string hint);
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
  /// The pull request or branch that holds the whole change.
  std::optional<Slice> reference{};
  /// The branch that was asked about; empty if they all were.
  std::string focus{};
  /// What gave the order, for a person.
  Strings sources{};
  /// Those that are about no one slice.
  std::vector<Finding> findings{};

  /// The slice that the one at `position` goes into; null for trunk.
  const Slice* parent_of(size_t position) const;
  std::optional<size_t> position_of(std::string_view branch) const;
};

std::string retarget_command(const github::PullRequest& pull, const std::string& base);

/// "run `<command>`".
std::string run_hint(std::string_view command);

}  // namespace gatehouse::stack
