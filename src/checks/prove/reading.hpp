#pragma once

// What a run's report and log say about why it failed.

#include "checks/prove/runner.hpp"

namespace gatehouse::prove {

/// Whether a compiler, a linker or Python's import has stopped the run.
bool shows_build_failure(const TestRun& run);

/// Whether a test has failed only for want of a program or a name, before it could test anything.
bool never_began(const TestCase& test, const Strings& test_paths);

/// Those of `names`, as a report has them, in which the run crashed or was stopped.
Strings cut_short(const TestRun& run, const Strings& names);

}  // namespace gatehouse::prove
