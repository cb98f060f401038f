#pragma once

#include "checks/size/measure.hpp"
#include "ci/run.hpp"
#include "review/evidence.hpp"
#include "review/guidance.hpp"
#include "review/stamp.hpp"
#include "review/threads.hpp"

namespace gatehouse::review {

struct StackPosition {
  /// From 1, at the bottom.
  size_t position = 0;
  /// 0 if it is not known.
  size_t size = 0;
  /// "branches" or "title".
  std::string source;
};

/// Everything that a reviewer needs besides the diff.
struct Bundle {
  /// The commit that the policy and the guidance were read from.
  git::Oid policy_commit;
  Stamp stamp;
  std::vector<GuidanceFile> guidance{};
  std::vector<GuidanceEdit> guidance_edits{};
  size::Measurement measurement{};
  PathsByOwners paths_by_owners{};
  std::optional<StackPosition> stack{};
  Report report{};
  std::vector<Evidence> evidence{};
  /// Only with --recorded.
  std::optional<Freshness> freshness{};
  /// Only with --threads.
  std::optional<std::vector<OpenThread>> open_threads{};
};

/// Runs no code from the change, which must be a pull request.
Bundle make_bundle(const ci::Run& run, Context context);

/// The formats that docs/review.md describes.
std::string render_json(const Bundle& bundle);
std::string render_markdown(const Bundle& bundle);

}  // namespace gatehouse::review
