// Reading what a gate's command leaves behind: test reports, the output of test runners, and linter reports.

#include <gmock/gmock.h>

#include "gates/lint/linter_report.hpp"
#include "gates/tests/test_cases.hpp"
#include "gates/tests/test_names.hpp"
#include "git/tree.hpp"

namespace gatehouse {
namespace {

using InputsAndResults = std::vector<std::pair<std::string, std::string>>;

/// "name:status:message:milliseconds" for each test, or "unknown".
std::string describe_tests(const std::optional<TestCases>& cases) {
  Strings tests;
  for (const TestCase& test : cases.value_or(TestCases{})) {
    tests.push_back(concat(test.name, ':', name_of(test.status), ':', test.message, ':', test.milliseconds));
  }
  return cases ? join(tests, " ") : "unknown";
}

TEST(Junit, ReadsTheTestCasesOfEachRunner) {
  for (const auto& [xml, expected] : InputsAndResults{
           {"", ""},
           {R"(<testcase classname="A" name="b" time="0.25"/>)", "A.b:passed::250"},
           {R"(<testcase classname="b" name="b"/>)", "b:passed::0"},
           {R"(<testcase name="b" time="1,234.5"/><testcase name="c" time="0,5"/>)",
            "b:passed::1234500 c:passed::500"},
           {R"(<testcase name="b" time="-1"/><testcase name="c" time="soon"/>)", "b:passed::0 c:passed::0"},
           {R"(<testcase name="b"><failure message="1 &lt; 2"/></testcase>)", "b:failed:1 < 2:0"},
           {R"(<testcase name="b"><error message="crash"/></testcase>)", "b:failed:crash:0"},
           {R"(<testcase name="b"><skipped message="no GPU"/></testcase>)", "b:skipped:no GPU:0"},
           {R"(<testcase name="b"><skipped message="x"/><error message="teardown"/></testcase>)",
            "b:failed:teardown:0"},
           {R"(<testcase name="b"><failure message="x"/><skipped message="y"/></testcase>)", "b:failed:x:0"},
           {R"(<testcase name="b" status="notrun"/><testcase name="c" result="skipped"/>)",
            "b:skipped::0 c:skipped::0"},
           {R"(<testcase name="b"><skipped type="pytest.xfail"/></testcase>)", "b:passed::0"},
           {R"(<testcase name="b"><skipped type="pytest.xfail" message="[NOTRUN]"/></testcase>)",
            "b:skipped:[NOTRUN]:0"},
           {R"(<testcase name="b"/><error message="outside any test"/>)", "b:passed::0"},
           // This is how GoogleTest lists its tests without running them.
           {R"(<testcase name="b" file="t.cpp" line="3"/>)", "unknown"},
       }) {
    EXPECT_EQ(describe_tests(parse_junit(concat("<testsuite>", xml, "</testsuite>"), "r.xml")), expected)
        << xml;
  }
}

TEST(Junit, IgnoresOtherFilesButRejectsADamagedReport) {
  for (const char* text : {"", "not XML", "<project><testcase name='a'/></project>", "<project>"}) {
    EXPECT_EQ(describe_tests(parse_junit(text, "r.xml")), "unknown") << text;
  }
  EXPECT_THROW(parse_junit("<testsuites><testsuite><testcase name='a'/>", "r.xml"), Blocked);
}

TEST(CtestLog, GivesTheLastResultOfEachTestInEachRun) {
  for (const auto& [log, expected] : InputsAndResults{
           {"make: Nothing to be done", "unknown"},
           {"No tests were found!!!", ""},
           {"1/1 Test #1: a b ......   Passed    0.50 sec\r", "a b:passed::500"},
           {"1/1 Test #1: a ......***Failed    0.00 sec", "a:failed:Failed:0"},
           {"1/1 Test #1: a ......***Timeout   9.00 sec", "a:failed:Timeout:9000"},
           {"1/1 Test #1: a ......***Not Run   0.00 sec", "a:failed:Not Run:0"},
           {"1/1 Test #1: a ......***Skipped   0.00 sec", "a:skipped::0"},
           {"1/1 Test #1: a ......***Not Run (Disabled)   0.00 sec", "a:skipped:disabled:0"},
           {"1/1 Test #1: a ..***Failed 0.00 sec\n1/1 Test #1: a ..   Passed 0.00 sec", "a:passed::0"},
           {"1/1 Test #1: a ..***Failed 0.00 sec\nTest project /b\n1/1 Test #1: a ..   Passed 0.00 sec",
            "a:failed:Failed:0 a:passed::0"},
       }) {
    EXPECT_EQ(describe_tests(parse_ctest_log(log)), expected) << log;
  }
}

TEST(TestLog, ShowsWhenNoTestRan) {
  for (const auto& [log, expected] : InputsAndResults{
           {"Build finished", "unknown"},
           {"Ran 0 tests in 0.000s\n\nOK", ""},
           {"Ran 1 test in 0.001s\n\nOK (skipped=1)", "unittest:skipped::0"},
           {"Ran 2 tests in 0.001s\n\nOK (skipped=1)", "unknown"},
           {"[  PASSED  ] 0 tests.", ""},
           {"[  PASSED  ] 0 tests.\n[  SKIPPED ] 1 test, listed below:", "GoogleTest:skipped::0"},
           {"[  PASSED  ] 1 test.", "unknown"},
           {"===== no tests ran in 0.01s =====", ""},
           {"3 deselected in 0.01s", ""},
           {"\x1b[33m1 skipped\x1b[0m, 2 warnings in 0.01s", "pytest:skipped::0"},
           {"===== 1 passed, 1 skipped in 0.01s =====", "unknown"},
           {"1 skipped in 0.01s\n1 passed in 0.01s", "unknown"},
           {"test result: ok. 0 passed; 0 failed; 1 ignored; 0 measured", "cargo:skipped::0"},
           {"test result: ok. 2 passed; 0 failed; 0 ignored\ntest result: ok. 0 passed; 0 failed; 0 ignored",
            "unknown"},
           {"1/1 Test #1: a ......***Skipped   0.00 sec", "a:skipped::0"},
           {"1/1 Test #1: a ......   Passed   0.00 sec\n[  PASSED  ] 0 tests.", "unknown"},
       }) {
    EXPECT_EQ(describe_tests(tests_if_none_ran(log)), expected) << log;
  }
}

TEST(TestNames, MatchTheNamesInAReport) {
  struct Case {
    const char *path, *text, *own, *other;
  };
  for (const auto& [path, text, own, other] : {
           Case{"a.cpp", "TEST_P(Grid, Rest) {}", "Sizes/Grid.Rest/2", "Grid.RestToo"},
           Case{"a.cu", "TYPED_TEST(Grid,\n Rest) {}", "Grid/0.Rest", "Block.Rest"},
           Case{"a.cpp", "TEST_CASE(\"rounds up\", \"[grid]\")", "tests.global.rounds up/a section",
                "tests.rounds upward"},
           Case{"test_a.py", "class TestGrid:\r\n    def test_rest(self): pass",
                "tests.test_a.TestGrid.test_rest[9]", "tests.test_b.TestGrid.test_rest"},
           Case{"CMakeLists.txt", "add_test(NAME grid COMMAND t)", "grid", "big_grid"},
           Case{"a_test.go", "func TestGrid(t *testing.T) {}", "pkg.TestGrid/nine", "pkg.TestGrids"},
       }) {
    const TestNames names(tests_defined_in(path, text));
    EXPECT_TRUE(names.matches(own)) << own;
    EXPECT_FALSE(names.matches(other)) << other;
  }
}

std::string findings_of(std::string_view report) {
  Strings found;
  for (const Finding& finding : parse_linter_report(report, "it").findings) {
    found.push_back(concat(finding.path, '|', finding.line, '|', finding.code, '|', finding.message));
  }
  return join(found, "\n");
}

TEST(LinterReport, ReadsTheLinesOfCompilers) {
  for (const auto& [line, finding] : std::vector<std::pair<std::string, std::string>>{
           {"a b.c:3:1: warning: odd [-Wodd]\r", "a b.c|3|-Wodd|odd"},
           {"\x1b[1ma.c:3:1: \x1b[31merror: \x1b[0modd [-Werror=odd]", "a.c|3|-Wodd|odd"},
           {"a.c:3:1: error: odd [misc-odd,-warnings-as-errors]", "a.c|3|misc-odd|odd"},
           {"a.cu(3): warning #177-D: unused", "a.cu|3|#177-D|unused"},
           {"a.py:3:80: E501 too long", "a.py|3|E501|too long"},
           {"a.py:3: error: Bad type  [arg-type]", "a.py|3|arg-type|Bad type"},
           {"a:b.c:3:1: warning: odd", "a:b.c|3||odd"},
           {"a.c:3:1: note: here", ""},
           {"a.py:3: [F401] unused", "a.py|3|F401|unused"},
           {"F401 [*] unused\n --> a.py:3:8\n  |\nhelp: Remove it", "a.py|3|F401|unused"},
           {"error[E0425]: unknown\n  --> a.rs:3:8\nnote: here\n --> b.rs:1:1", "a.rs|3|E0425|unknown"},
           {"812 warnings generated.\nAll checks passed!", ""},
           {"In file included from a.c:3:1:", ""},
           {"2026-01-01 12:30:45 started", ""},
           {"    3 | x = a ? b:1: c;", ""},
       }) {
    EXPECT_EQ(findings_of(line), finding) << line;
  }
}

TEST(LinterReport, ReadsSarifWithoutWhatItSuppresses) {
  EXPECT_EQ(
      findings_of(
          R"({"runs": [{"tool": {"driver": {"rules": [{"id": "r"}]}}, "artifacts": [{"location": {"uri": "a%20b.c"}}],
    "results": [{"ruleIndex": 0, "message": {"text": "odd"},
                 "locations": [{"physicalLocation": {"artifactLocation": {"index": 0}, "region": {"startLine": 3}}}]},
                {"ruleId": "s", "suppressions": [{"kind": "inSource"}]}, {"ruleId": "p", "kind": "pass"},
                {"ruleId": "n", "level": "note"}]}]})"),
      "a b.c|3|r|odd");
  EXPECT_THROW(findings_of(R"({"runs": [{"results": null}]})"), Blocked);
}

TEST(LinterReport, SarifPathsFollowRelativeBasesOnly) {
  EXPECT_EQ(findings_of(R"({"runs": [{"originalUriBaseIds": {"ROOT": {"uri": "file:///elsewhere/"},
      "SRC": {"uri": "src/", "uriBaseId": "ROOT"}, "LIB": {"uri": "lib/", "uriBaseId": "SRC"}},
    "results": [{"ruleId": "r", "locations": [{"physicalLocation": {"artifactLocation": {"uri": "a.c", "uriBaseId": "LIB"}}}]}]}]})"),
            "src/lib/a.c|0|r|r");
}

TEST(LinterReport, APathFromASubfolderNamesTheOnlyFileThatFits) {
  const git::Tree tree = git::Tree().with({{"app/src/a.c", git::Mode::file, {}},
                                           {"app/twin.c", git::Mode::file, {}},
                                           {"lib/twin.c", git::Mode::file, {}}});
  const fs::path folder = "/absent/snapshot";
  for (const auto& [given, path] : InputsAndResults{
           {"", ""},
           {"./app/src/a.c", "app/src/a.c"},
           {folder / "app/src/a.c", "app/src/a.c"},
           {"src/a.c", "app/src/a.c"},
           {"../../src/a.c", "app/src/a.c"},
           {"rc/a.c", "rc/a.c"},
           {"twin.c", "twin.c"},
           {"/src/a.c", "/src/a.c"},
       }) {
    const LinterReport report{"", {{.code = "r", .message = "odd", .path = given}}};
    EXPECT_EQ(resolve_findings(report, "lint", folder, tree).at(0).path, path) << given;
  }
}

TEST(LinterReport, KeepsLinesOfALooserFormAsPossibleFindings) {
  for (const auto& [line, expected] : InputsAndResults{
           {"a.py:2 E200 odd", "a.py|2|odd"},
           {"a.py:2:odd", "a.py|2|odd"},
           {"a.js: line 2, col 1, odd", "a.js|2|odd"},
           {"ERROR: a.py odd", "a.py|0|odd"},
           {"would reformat a.py", "a.py|0|it would be reformatted"},
           {"  a.py:2:1 - information: fine", ""},
           {"12:30 started", ""},
       }) {
    std::string found;
    for (const Finding& finding : parse_linter_report(line, "it").possible_findings) {
      found += concat(finding.path, '|', finding.line, '|', finding.message);
    }
    EXPECT_EQ(found, expected) << line;
  }
}

TEST(LinterReport, NeverTakesAnUnreadableReportForACleanOne) {
  for (const auto& [report, cause] : InputsAndResults{
           {R"([{"file": "a.py"}])", "not SARIF"},
           {R"({"runs": [)", "damaged or incomplete"},
           {R"({"runs": [{"results": [], "invocations": [{"executionSuccessful": false}]}]})",
            "did not finish"},
           {std::string("a\0.\0", 4), "not in UTF-8"},
           {"/a.js\n  3:1  error  odd  no-odd", "not understood"},
           {"In a.sh line 2:", "not understood"},
           {"::error file=a.py,line=3::odd", "not understood"},
           {"<?xml version='1.0'?><checkstyle/>", "not understood"},
           {"a.py:3:1: E1 odd\nFound 2 errors.", "not understood"},
       }) {
    EXPECT_THAT([text = report] { parse_linter_report(text, "it"); },
                testing::ThrowsMessage<Blocked>(testing::HasSubstr(cause)))
        << report;
  }
}

}  // namespace
}  // namespace gatehouse
