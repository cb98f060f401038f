#pragma once

#include "github/pull_request_api.hpp"
#include "model/change.hpp"
#include "model/result.hpp"
#include "settings/attribution.hpp"

namespace gatehouse::ci {

/// What a run reads from its pull request and writes on it. No failure in that changes the verdict: each
/// becomes a note.
class PrPublisher {
 public:
  /// `pull` is what the event says.
  PrPublisher(const git::Repository& repository, github::PullRequest pull);

  /// A job that is run again gets the old event, although the base, the text or the labels have changed.
  const github::PullRequest& refreshed() const { return pull_; }
  /// Takes credit to tools out of the pull request and, if that works, out of `proposal`.
  void strip_credit(PullRequestInfo& proposal, const AttributionSettings& attribution_settings);
  /// Each `name` has its own comment.
  void comment(const Report& report, const std::string& name);
  void label_size(const Report& report);

  /// The result `github`; nothing if there is nothing to say.
  std::optional<Result> account() const;

 private:
  /// Notes `omission` if `write` cannot be carried out.
  void attempt(const std::string& code, std::string_view omission, const std::function<void()>& write);

  std::optional<github::PullRequestApi> page_;
  github::PullRequest pull_;
  /// Why nothing can be written; empty if it can be tried.
  std::string hindrance_;
  std::vector<Finding> notes_;
};

}  // namespace gatehouse::ci
