#pragma once

// What the options choose for the commands that go by the base's policy.

#include "ci/trial.hpp"
#include "cli/options.hpp"

namespace gatehouse::cli {

ci::Wishes wishes_of(const Options& options);
ci::Trial open_trial(const git::Repository& repository, const github::Event& event, const ci::Wishes& wishes,
                     const Options& options);
Context context_for_trial(const ci::Trial& trial, const Options& options);

}  // namespace gatehouse::cli
