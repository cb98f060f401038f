#pragma once

// Reads the results of tests from JUnit XML reports and from the output of test runners.

#include <array>
#include <tuple>

#include "base/text.hpp"

namespace gatehouse {

/// In rising order of severity.
enum class TestStatus { passed, skipped, failed };

constexpr auto names_of(TestStatus /*type*/) {
  return std::to_array<std::string_view>({"passed", "skipped", "failed"});
}

struct TestCase {
  std::string name;
  TestStatus status = TestStatus::passed;
  /// Why it failed or was skipped.
  std::string message{};
  uint32_t milliseconds = 0;
  /// The last line of a failure's text, in which pytest names the file that raised the error.
  std::string last_line{};

  static auto members(auto& self) {
    return std::tie(self.name, self.status, self.message, self.milliseconds);
  }
};
using TestCases = std::vector<TestCase>;

inline size_t count_tests(const TestCases& cases, TestStatus status) {
  return static_cast<size_t>(std::ranges::count(cases, status, &TestCase::status));
}

/// Whether the results are known, and every test in them, if any, was skipped.
inline bool ran_no_test(const std::optional<TestCases>& cases) {
  return cases && count_tests(*cases, TestStatus::skipped) == cases->size();
}

/// Returns nothing if the text is not a JUnit report. Throws Blocked, naming `source`, for a damaged one.
std::optional<TestCases> parse_junit(std::string_view xml, const std::string& source);

/// Returns nothing if CTest did not run.
std::optional<TestCases> parse_ctest_log(std::string_view log);

/// The tests that a script has named in lines such as "PASS name" and "SKIP name", or in TAP, and the counts
/// of the usual test runners.
TestCases parse_plain_log(std::string_view log);

/// Returns the skipped tests if the log shows that test runners were started but ran no test. Most runners
/// exit with 0 in that case.
std::optional<TestCases> tests_if_none_ran(std::string_view log);

}  // namespace gatehouse
