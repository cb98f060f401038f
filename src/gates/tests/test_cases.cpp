#include "gates/tests/test_cases.hpp"

#include <expat.h>

#include <charconv>
#include <map>
#include <memory>
#include <utility>

#include "base/error.hpp"
#include "base/pattern.hpp"

namespace gatehouse {
namespace {

constexpr uint32_t max_nameless_tests = 100'000;

/// The last line of a test runner. The groups of `pattern` are the numbers of tests and of skipped tests.
struct RunnerSummary {
  const char* runner;
  const char* pattern;
  /// Whether the first number includes the second.
  bool counts_skipped = false;
};

constexpr RunnerSummary summaries[] = {
    {"unittest", R"(^Ran (\d+) tests? in [\d.]+s\s+(?:OK|NO TESTS RAN)(?: \(skipped=(\d+)\))?)", true},
    {"GoogleTest", R"(^\[  PASSED  \] (\d+) tests?\.(?:\s+\[  SKIPPED \] (\d+))?)"},
    {"pytest",
     R"(^(?:=+ )?()(?:no tests ran|(\d+) skipped|\d+ deselected)(?:, \d+ (?:deselected|warnings?))* in [\d.]+s\b)"},
    {"pytest", R"(^(?:=+ )?(?:\d+ \w+, )*(\d+) (?:failed|passed|xfailed|xpassed)()[\w, ]* in [\d.]+s\b)"},
    {"cargo", R"(^test result: ok\. (\d+) passed; \d+ failed; (\d+) ignored)"},
};

/// Gives 0 for a text that is not a number.
uint32_t milliseconds_of(std::string_view seconds) {
  // Maven writes thousands separators.
  const std::string text = replace_all(trim(seconds), ",", contains(seconds, ".") ? "" : ".");
  const double value = parse_double(text.substr(0, text.find_first_not_of("0123456789.eE+-"))).value_or(0);
  return value > 0 ? static_cast<uint32_t>(std::min(value * 1000 + 0.5, 4e9)) : 0;
}

std::string_view attribute(const XML_Char** attributes, std::string_view name) {
  for (; *attributes != nullptr; attributes += 2) {
    if (attributes[0] == name) {
      return attributes[1];
    }
  }
  return "";
}

/// pytest reports a test that ran and failed as expected as skipped.
bool is_expected_failure(const XML_Char** attributes) {
  return attribute(attributes, "type") == "pytest.xfail" &&
         !contains(attribute(attributes, "message"), "[NOTRUN]");
}

struct JunitReader {
  /// Not known before the first element.
  std::optional<bool> is_report;
  TestCases cases;
  bool in_case = false;
  /// Set while inside a failure element.
  std::optional<std::string> failure_text;

  void open(std::string_view element, const XML_Char** attributes) {
    if (!is_report) {
      is_report = element == "testsuites" || element == "testsuite";
    }
    if (element == "testcase") {
      open_case(attributes);
    } else if (in_case && (element == "failure" || element == "error")) {
      mark(TestStatus::failed, attributes);
      failure_text = "";
    } else if (in_case && element == "skipped" && !is_expected_failure(attributes)) {
      mark(TestStatus::skipped, attributes);
    }
  }

  void open_case(const XML_Char** attributes) {
    const std::string_view name = attribute(attributes, "name");
    const std::string_view group = attribute(attributes, "classname");
    // GoogleTest writes the same elements when it only lists its tests, which CMake makes it do.
    in_case = !group.empty() || attribute(attributes, "line").empty();
    if (!in_case) {
      is_report = false;
      return;
    }
    const bool was_skipped = includes(Views{"notrun", "disabled"}, attribute(attributes, "status")) ||
                             attribute(attributes, "result") == "skipped";
    cases.push_back({group.empty() || group == name ? std::string(name) : concat(group, '.', name),
                     was_skipped ? TestStatus::skipped : TestStatus::passed});
    cases.back().milliseconds = milliseconds_of(attribute(attributes, "time"));
  }

  void close(std::string_view element) {
    if (const auto text = std::exchange(failure_text, std::nullopt)) {
      const std::string_view lines = trim(*text);
      cases.back().last_line = lines.substr(lines.rfind('\n') + 1);
    }
    in_case &= element != "testcase";
  }

  void mark(TestStatus status, const XML_Char** attributes) {
    if (TestCase& last = cases.back(); last.status < status || last.message.empty()) {
      last.status = std::max(last.status, status);
      last.message = trim(attribute(attributes, "message"));
    }
  }
};

}  // namespace

std::optional<TestCases> parse_junit(std::string_view xml, const std::string& source) {
  JunitReader reader;
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(nullptr),
                                                                       XML_ParserFree);
  XML_SetUserData(parser.get(), &reader);
  XML_SetElementHandler(
      parser.get(),
      [](void* state, const XML_Char* element, const XML_Char** attributes) {
        static_cast<JunitReader*>(state)->open(element, attributes);
      },
      [](void* state, const XML_Char* element) { static_cast<JunitReader*>(state)->close(element); });
  XML_SetCharacterDataHandler(parser.get(), [](void* state, const XML_Char* text, int size) {
    if (auto& failure = static_cast<JunitReader*>(state)->failure_text) {
      failure->append(text, static_cast<size_t>(size));
    }
  });
  xml = trim(xml);
  const bool is_well_formed =
      XML_Parse(parser.get(), xml.data(), static_cast<int>(xml.size()), XML_TRUE) == XML_STATUS_OK;
  if (!reader.is_report.value_or(false)) {
    return std::nullopt;
  }
  if (!is_well_formed) {
    throw Blocked(concat("the test report ", source, " cannot be read (",
                         XML_ErrorString(XML_GetErrorCode(parser.get())),
                         "); check whether the tests crashed while writing it"));
  }
  return std::move(reader.cases);
}

std::optional<TestCases> parse_ctest_log(std::string_view log) {
  static const BytePattern line(
      R"((?m)^ *\d+/\d+ Test +#\d+: (.+?) \.*(?:   |\*\*\*)([A-Z][^\n]*?) +([\d.]+) sec\r?$)");
  const std::string text = without_colours(log);
  // Within one run of CTest the last result counts, because --repeat runs a test again.
  std::map<std::pair<size_t, std::string_view>, Views> lines;
  size_t run = 0;
  for (const std::string_view one : split(text, '\n')) {
    run += one.starts_with("Test project ") ? 1U : 0U;
    if (const auto found = contains(one, " Test ") ? line.groups(one) : std::nullopt) {
      lines[{run, found->at(0)}] = *found;
    }
  }
  TestCases cases;
  for (const auto& [test, parts] : lines) {
    const std::string_view word = parts[1];
    TestCase& added = cases.emplace_back(
        TestCase{.name = std::string(test.second), .milliseconds = milliseconds_of(parts[2])});
    if (word == "Skipped" || contains(word, "Disabled")) {
      added.status = TestStatus::skipped;
      added.message = word == "Skipped" ? "" : "disabled";
    } else if (word != "Passed") {
      added.status = TestStatus::failed;
      added.message = word;
    }
  }
  const bool found_none =
      contains(text, "No tests were found!!!") || contains(text, "No test configuration file found!");
  return !cases.empty() || found_none ? std::optional(cases) : std::nullopt;
}

TestCases parse_plain_log(std::string_view log) {
  static const BytePattern line(
      R"((?m)^[ \t\[]*(PASS(?:ED)?|FAIL(?:ED)?|SKIP(?:PED)?|ok \d+|not ok \d+)\b[ \t\]:-]*([^\r\n]*))");
  static const BytePattern skip_directive(R"((?i)# *skip)");
  const std::string text = without_colours(log);
  TestCases cases;
  const std::vector<Views> lines = line.all_groups(text);
  const bool has_skip =
      std::ranges::any_of(lines, [](const Views& found) { return found[0].starts_with("SKIP"); });
  for (const Views& found : lines) {
    // These are summaries: "FAIL: 0", and a plain "PASSED" at the end of a script that has skipped its tests.
    if (trim(found[1]) == "0" || (has_skip && found[0].starts_with("PASS") && trim(found[1]).empty())) {
      continue;
    }
    const bool is_skipped = found[0].starts_with("SKIP") || skip_directive.occurs_in(found[1]);
    const bool has_failed = found[0].starts_with("FAIL") || found[0].starts_with("not");
    cases.push_back({found[1].empty() ? concat("test ", cases.size() + 1) : std::string(found[1]),
                     is_skipped   ? TestStatus::skipped
                     : has_failed ? TestStatus::failed
                                  : TestStatus::passed});
  }
  for (const RunnerSummary& summary :
       cases.empty() ? std::span(summaries) : std::span<const RunnerSummary>()) {
    for (const Views& counts : BytePattern(concat("(?m)", summary.pattern)).all_groups(text)) {
      const uint32_t total = parse_number(counts[0]).value_or(0);
      const uint32_t left_out =
          summary.counts_skipped ? std::min(total, parse_number(counts[1]).value_or(0)) : 0;
      cases.resize(cases.size() + std::min(total - left_out, max_nameless_tests), {summary.runner});
    }
  }
  return cases;
}

std::optional<TestCases> tests_if_none_ran(std::string_view log) {
  const std::string text = without_colours(log);
  std::optional<TestCases> skipped = parse_ctest_log(text);
  if (skipped && !ran_no_test(skipped)) {
    return std::nullopt;
  }
  for (const RunnerSummary& summary : summaries) {
    for (const Views& counts : BytePattern(concat("(?m)", summary.pattern)).all_groups(text)) {
      const uint32_t left_out = parse_number(counts[1]).value_or(0);
      if (parse_number(counts[0]).value_or(0) > (summary.counts_skipped ? left_out : 0)) {
        return std::nullopt;
      }
      TestCases& cases = skipped ? *skipped : skipped.emplace();
      cases.resize(cases.size() + std::min(left_out, max_nameless_tests),
                   {summary.runner, TestStatus::skipped});
    }
  }
  return skipped;
}

}  // namespace gatehouse
