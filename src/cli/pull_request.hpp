#pragma once

// What `ci` and `review` share. Both check a pull request against the policy of its base.

#include "ci/run.hpp"
#include "cli/options.hpp"

namespace gatehouse::cli {

struct PullRequestOptions : CheckOptions {
  /// The files that hold these texts.
  std::optional<std::string> title;
  std::optional<std::string> description;
  Strings labels;
  std::optional<std::string> author;
  Strings skip;
  std::optional<std::string> trigger;
  std::optional<std::string> shard;
};

void add_pull_request_options(const Parser& parser, PullRequestOptions& options);

ci::Overrides overrides_of(const PullRequestOptions& options);
ci::Run prepare_run(const git::Repository& repository, const github::Event& event,
                    const ci::Overrides& overrides, const PullRequestOptions& options);
Context context_for_run(const ci::Run& run, const PullRequestOptions& options);

}  // namespace gatehouse::cli
