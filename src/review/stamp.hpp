#pragma once

// Whether an earlier review still applies.

#include "ci/target.hpp"

namespace gatehouse::review {

/// Identifies what was reviewed. A reviewer stores it with the review.
struct Stamp {
  git::Oid head;
  /// A digest of the guidance; empty if it is not known.
  std::string guidance{};

  /// As an HTML comment.
  std::string text() const;
  /// Finds it in a bundle of either format, or in a review.
  static std::optional<Stamp> find(std::string_view text);
};

struct Freshness {
  git::Oid recorded_head;
  /// "current", "rebased" or "stale".
  std::string state;
  std::string reason;
  /// The files whose edits are not the ones that were reviewed.
  Strings paths{};
};

Freshness compare_stamps(const Stamp& recorded, const Stamp& current, const ci::Target& target);

}  // namespace gatehouse::review
