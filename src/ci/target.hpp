#pragma once

// Works out from the event what a CI run checks, and which commit its policy is read from.

#include "ci/fetcher.hpp"
#include "github/pull_request.hpp"
#include "model/change.hpp"

namespace gatehouse::ci {

/// The change has `pull_request` set for a pull request and for a range that the user names, but not for a
/// push, a merge group or a whole tree.
struct Target {
  Change change;
  git::Oid policy_commit;
  /// Where the change branched from its base. Nothing for a whole tree or an unrelated history.
  std::optional<git::Oid> merge_base{};
  /// The merge base with `policy_commit`. For a pull request in a stack, it is older than `merge_base`.
  std::optional<git::Oid> policy_merge_base{};
  bool is_release = false;
  std::string remote{};

  Fetcher fetcher() const { return {*change.repository, remote}; }
};

/// Command-line options, which take precedence over the event.
struct Overrides {
  std::optional<std::string> base;
  std::optional<std::string> head;
  bool is_release = false;
  std::string remote = "origin";
};

/// Why the event has nothing to check; empty if it has something.
std::string reason_to_skip(const github::Event& event, const Overrides& overrides);

/// Throws UsageError if neither the event nor the overrides name a change.
Target resolve_target(const git::Repository& repository, const github::Event& event,
                      const Overrides& overrides);

}  // namespace gatehouse::ci
