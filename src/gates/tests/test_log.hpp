#pragma once

// What test runners say in their output, for those that write no report.

#include "gates/tests/junit.hpp"

namespace gatehouse {

/// Nothing if CTest did not run.
std::optional<TestCases> ctest_results(std::string_view log);

/// The skipped tests, if a test runner has spoken and no runner has run a test. Most exit with 0 then.
std::optional<TestCases> tests_if_none_ran(std::string_view log);

}  // namespace gatehouse
