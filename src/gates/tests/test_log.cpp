#include "gates/tests/test_log.hpp"

#include <map>

#include "base/pattern.hpp"

namespace gatehouse {
namespace {

constexpr uint32_t max_nameless_tests = 100'000;

/// A runner's closing line. The groups of `pattern` are the tests that it counts, and the skipped ones.
struct Summary {
  const char* runner;
  const char* pattern;
  /// Whether the first number includes the second.
  bool counts_skipped = false;
};

constexpr Summary summaries[] = {
    {"unittest", R"(^Ran (\d+) tests? in [\d.]+s\s+(?:OK|NO TESTS RAN)(?: \(skipped=(\d+)\))?)", true},
    {"GoogleTest", R"(^\[  PASSED  \] (\d+) tests?\.(?:\s+\[  SKIPPED \] (\d+))?)"},
    {"pytest",
     R"(^(?:=+ )?()(?:no tests ran|(\d+) skipped|\d+ deselected)(?:, \d+ (?:deselected|warnings?))* in [\d.]+s\b)"},
    {"pytest", R"(^(?:=+ )?(?:\d+ \w+, )*(\d+) (?:failed|passed|xfailed|xpassed)()[\w, ]* in [\d.]+s\b)"},
    {"cargo", R"(^test result: ok\. (\d+) passed; \d+ failed; (\d+) ignored)"},
};

}  // namespace

std::optional<TestCases> ctest_results(std::string_view log) {
  static const Pattern line(
      R"((?m)^ *\d+/\d+ Test +#\d+: (.+?) \.*(?:   |\*\*\*)([A-Z][^\n]*?) +([\d.]+) sec\r?$)",
      Pattern::Encoding::bytes);
  const std::string text = without_colours(log);
  // Within one run of CTest the last word counts, as --repeat runs a test again.
  std::map<std::pair<size_t, std::string_view>, Views> verdicts;
  size_t run = 0;
  for (const std::string_view one : split(text, '\n')) {
    run += one.starts_with("Test project ") ? 1U : 0U;
    if (const auto found = contains(one, " Test ") ? line.groups(one) : std::nullopt) {
      verdicts[{run, found->at(0)}] = *found;
    }
  }
  TestCases cases;
  for (const auto& [test, parts] : verdicts) {
    const std::string_view verdict = parts[1];
    const bool was_left_out = verdict == "Skipped" || contains(verdict, "Disabled");
    cases.push_back({std::string(test.second),
                     verdict == "Passed" ? TestCase::Outcome::passed
                     : was_left_out      ? TestCase::Outcome::skipped
                                         : TestCase::Outcome::failed,
                     verdict == "Passed" || verdict == "Skipped" ? ""
                     : was_left_out                              ? "disabled"
                                                                 : std::string(verdict),
                     milliseconds_of(parts[2])});
  }
  const bool found_none =
      contains(text, "No tests were found!!!") || contains(text, "No test configuration file found!");
  return !cases.empty() || found_none ? std::optional(cases) : std::nullopt;
}

std::optional<TestCases> tests_if_none_ran(std::string_view log) {
  const std::string text = without_colours(log);
  std::optional<TestCases> skipped = ctest_results(text);
  const auto has_run = [](const TestCase& test) { return test.outcome != TestCase::Outcome::skipped; };
  if (skipped && std::ranges::any_of(*skipped, has_run)) {
    return std::nullopt;
  }
  for (const Summary& summary : summaries) {
    for (const Views& counts :
         Pattern(concat("(?m)", summary.pattern), Pattern::Encoding::bytes).all_groups(text)) {
      const uint32_t left_out = parse_number(counts[1]).value_or(0);
      if (parse_number(counts[0]).value_or(0) > (summary.counts_skipped ? left_out : 0)) {
        return std::nullopt;
      }
      TestCases& cases = skipped ? *skipped : skipped.emplace();
      cases.resize(cases.size() + std::min(left_out, max_nameless_tests),
                   {summary.runner, TestCase::Outcome::skipped});
    }
  }
  return skipped;
}

}  // namespace gatehouse
