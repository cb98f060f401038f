#pragma once

#include "checks/size/measure.hpp"
#include "ci/run.hpp"
#include "github/pull_request_api.hpp"
#include "review/evidence.hpp"
#include "review/guidance.hpp"

namespace gatehouse::review {

/// What a review was based on. A reviewer keeps it with the review.
struct Stamp {
  git::Oid head;
  /// A digest of the guidance; empty if not known.
  std::string guidance{};

  /// A comment of HTML.
  std::string text() const;
  /// From a bundle in either form, or from a review that holds its stamp.
  static std::optional<Stamp> in(std::string_view text);
};

struct Freshness {
  git::Oid recorded;
  /// "current", "rebased" or "stale".
  std::string state;
  std::string reason;
  /// Those that the change treats differently now.
  Strings paths{};
};

struct OpenThread {
  enum class Rank { owner, person, bot };

  Rank rank;
  github::ReviewThread thread;
};

struct StackPosition {
  /// From 1, at the bottom.
  size_t position = 0;
  /// 0 if not known.
  size_t size = 0;
  /// "branches" or "title".
  std::string source;
};

/// All that a reviewer needs besides the diff.
struct Bundle {
  git::Oid baseline;
  Stamp stamp;
  std::vector<Guide> guides{};
  std::vector<GuideEdit> guide_edits{};
  size::Measurement measurement{};
  /// The touched paths, by their owners; the first may have none.
  std::map<Strings, Strings> paths_by_owners{};
  std::optional<StackPosition> stack{};
  Report report{};
  std::vector<Evidence> evidence{};
  std::optional<Freshness> freshness{};
  std::optional<std::vector<OpenThread>> open_threads{};
};

/// It runs nothing that the change has a say in. The docket must be a pull request's.
Bundle gather(const ci::Run& run, Context context);

Freshness freshness_of(const Stamp& recorded, const Bundle& bundle, const ci::Target& target);

/// The unresolved threads in which `author` has not had the last word, the weightiest first.
std::vector<OpenThread> awaiting_reply(std::vector<github::ReviewThread> threads, const std::string& author,
                                       const Bundle& bundle);

}  // namespace gatehouse::review
