#pragma once

#include "gates/machine.hpp"
#include "gates/tests/test_cases.hpp"
#include "gates/tests/test_names.hpp"

namespace gatehouse {

/// The figures of a gate that runs tests.
struct TestData {
  std::string hardware;
  /// The GPU models, separated by commas.
  std::string gpu;
  /// Nothing if only the exit code is known.
  std::optional<TestCases> cases;
  /// The names of the tests that the change adds.
  Strings added{};

  Record record() const;
};

/// Adds the figures, and a finding for each test that failed, was skipped, or is among `added` and too slow.
/// If no test ran, the result gets a blocker or, under `if-missing: skip`, is marked as skipped.
void report_tests(const Gate& gate, const std::optional<TestCases>& cases, const Lazy<TestNames>& added,
                  const Machine& machine, Result& result);

}  // namespace gatehouse
