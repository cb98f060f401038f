#pragma once

// What the options choose for the commands that go by the base's policy.

#include "ci/run.hpp"
#include "cli/options.hpp"

namespace gatehouse::cli {

ci::Overrides overrides_of(const Options& options);
ci::Run prepare_run(const git::Repository& repository, const github::Event& event,
                    const ci::Overrides& overrides, const Options& options);
Context context_for_run(const ci::Run& run, const Options& options);

}  // namespace gatehouse::cli
