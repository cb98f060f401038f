#pragma once

// The one place that says what a change is compared with.

#include "model/change.hpp"

namespace gatehouse {

enum class BaseFor {
  /// Rules about messages and files. What is in any of these commits is old; a merge has several.
  content,
  /// A gate is left out if its inputs are the same here. A commit on the remote may never have been through
  /// the gates, so at a push this is the ref's old tip or, for a new ref, where it left trunk.
  gate_inputs,
  /// Compiled code. At a push, what the ref's old tip or trunk already has is old.
  builds,
  /// The whole pull request, published commits and all. Throws Blocked if a shallow clone hides its start.
  pull_request,
  /// Tests and benchmarks: the start of the pull request or, where there is none, as for `gate_inputs`.
  tests,
};

/// Empty where there is nothing to compare with.
git::Oids bases_for(const Change& change, BaseFor purpose);

/// The first of those.
inline std::optional<git::Oid> base_for(const Change& change, BaseFor purpose) {
  const git::Oids bases = bases_for(change, purpose);
  return bases.empty() ? std::nullopt : std::optional(bases.front());
}

}  // namespace gatehouse
