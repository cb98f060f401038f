#pragma once

#include "github/pull_request_api.hpp"
#include "model/change.hpp"
#include "model/result.hpp"
#include "settings/attribution.hpp"

namespace gatehouse::ci {

/// Writes a run's comment and label on its pull request. A failure to do so becomes a note, and never changes
/// whether the run passes.
class PrPublisher {
 public:
  /// `pull` comes from the event, which is out of date when a job is re-run. It gets the current base, title,
  /// description and labels from GitHub.
  PrPublisher(const git::Repository& repository, github::PullRequest& pull);

  /// Removes credit to AI tools from the pull request on GitHub and, if that succeeds, from `info`.
  void strip_credit(PullRequestInfo& info, const AttributionSettings& settings);
  /// Each `job_name` has its own comment.
  void comment(const Report& report, const std::string& job_name);
  void set_size_label(const Report& report);

  /// The result named `github`, which holds the notes.
  const Result& result() const { return result_; }

 private:
  /// If `write` cannot be done, adds a note that starts with `failure`.
  void try_write(const std::string& code, std::string_view failure, const std::function<void()>& write);

  std::optional<github::PullRequestApi> api_;
  github::PullRequest pull_;
  /// Why nothing can be written; empty if it is worth trying.
  std::string write_error_;
  Result result_{.rule = "github", .status = Status::skipped};
};

}  // namespace gatehouse::ci
