#pragma once

// What a run in CI judges, and whose policy it goes by.

#include "ci/history.hpp"
#include "engine/change.hpp"
#include "github/pull_request.hpp"

namespace gatehouse::ci {

struct Docket {
  enum class Kind {
    /// Or a range that the user names.
    pull_request,
    /// New commits on a branch that is still to be proposed.
    topic_push,
    /// New commits on trunk or a long-lived branch, or about to be, which may be many pull requests.
    landing,
    whole_tree,
    release,
  };

  Kind kind = Kind::pull_request;
  Change change;
  /// The commit whose policy counts.
  git::Oid authority;
  /// The last commit that the change shares with it.
  std::optional<git::Oid> start{};
};

/// What the user has said, which outranks the event.
struct Wishes {
  std::optional<std::string> base;
  std::optional<std::string> head;
  bool is_release = false;
};

/// Why there is nothing to judge; empty if there is something.
std::string reason_to_rest(const github::Event& event, const Wishes& wishes);

/// Outside Actions, `event` has no name. Throws UsageError if neither it nor `wishes` names a change.
Docket open_docket(const git::Repository& repository, const github::Event& event, const Wishes& wishes);

}  // namespace gatehouse::ci
