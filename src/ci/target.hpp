#pragma once

// What a run in CI judges, and whose policy it goes by.

#include "ci/fetcher.hpp"
#include "github/pull_request.hpp"
#include "model/change.hpp"

namespace gatehouse::ci {

struct Target {
  enum class Kind {
    /// Or a range that the user names.
    pull_request,
    /// Those of a push or a merge group.
    commits,
    whole_tree,
    release,
  };

  Kind kind = Kind::pull_request;
  Change change;
  /// The commit whose policy counts.
  git::Oid authority;
  /// Where the change leaves its base.
  std::optional<git::Oid> start{};
  /// The last commit that it shares with the authority, which for a slice of a stack lies before `start`.
  std::optional<git::Oid> last_merged{};
  std::string remote{};

  Fetcher history() const { return {*change.repository, remote}; }
};

/// What the user has said, which outranks the event.
struct Overrides {
  std::optional<std::string> base;
  std::optional<std::string> head;
  bool is_release = false;
  std::string remote = "origin";
};

/// Why there is nothing to judge; empty if there is something.
std::string reason_to_skip(const github::Event& event, const Overrides& overrides);

/// Outside Actions, `event` has no name. Throws UsageError if neither it nor `overrides` names a change.
Target resolve_target(const git::Repository& repository, const github::Event& event,
                      const Overrides& overrides);

}  // namespace gatehouse::ci
