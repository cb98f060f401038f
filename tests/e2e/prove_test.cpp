// `gatehouse prove` and the report of added tests, with the real pytest, GoogleTest and CTest.

#include "base/shell.hpp"
#include "support/ci_sandbox.hpp"

namespace gatehouse::test {
namespace {

constexpr std::string_view buggy_python = "def blocks(n, size):\n    return n // size\n";
constexpr std::string_view fixed_python = "def blocks(n, size):\n    return -(-n // size)\n";

class Proofs : public CiSandbox {
 protected:
  void begin_python(std::string_view policy = "", std::string_view source = buggy_python) const {
    // Debian's pytest belongs to Debian's Python.
    write_script("../bin/python3", R"(PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 exec /usr/bin/python3 "$@")");
    write("grid.py", source);
    write("tests/test_grid.py", old_tests_);
    begin(policy);
  }
  void fix(std::string_view tests, std::string_view source = fixed_python,
           const std::string& subject = "fix: round up") const {
    ok("git reset -q --hard main");
    write("tests/test_grid.py", concat(old_tests_, tests));
    commit_all("grid.py", source, subject);
  }
  void commit_all(const std::string& path, std::string_view content,
                  const std::string& subject = "fix: it") const {
    write(path, content);
    ok("git add -A; git commit -q --no-verify -m " + shell_quote(subject));
  }
  Outcome prove(const std::string& options = "") const { return sh("gatehouse prove " + options); }

 private:
  std::string old_tests_ = "import grid, pytest\ndef test_even(): assert grid.blocks(8, 4) == 2\n";
};

constexpr std::string_view real_test = "def test_rest(): assert grid.blocks(9, 4) == 3\n";
constexpr std::string_view vacuous_test = "def test_some(): assert grid.blocks(9, 4) > 0\n";

TEST_F(Proofs, PytestTellsARealTestFromAVacuousOne) {
  REQUIRE_PROGRAM("pytest-3");
  begin_python();
  fix(concat(real_test, vacuous_test));
  write("grid.py", "an edit that is not committed");
  EXPECT_THAT(prove(), exits(0, {"test_grid.test_rest passes with the fix and fails without",
                                 "pass without the fix too: tests.test_grid.test_some", "not committed"}));
  EXPECT_EQ(read("grid.py"), "an edit that is not committed");
  EXPECT_THAT(prove(), exits(0, {"passed (cached)", "test_rest passes"}));
  fix(vacuous_test);
  EXPECT_THAT(prove(), exits(1, {"also pass without the fix: tests.test_grid.test_some [prove/vacuous]"}));
  fix("def test_wrong(): assert grid.blocks(9, 4) == 4\n");
  EXPECT_THAT(prove(), exits(1, {"even with the fix", "[prove/broken]"}));
  fix("def test_gpu(): pytest.skip('no GPU')\n");
  EXPECT_THAT(prove(), exits(3, {"these did not run: tests.test_grid.test_gpu"}));
  fix("");
  EXPECT_THAT(prove(), exits(1, {"[prove/no-test]"}));
  fix(real_test, buggy_python);
  EXPECT_THAT(prove(), exits(3, {"[prove/no-fix]"}));
}

TEST_F(Proofs, AMissingNameProvesNothingButAnErrorInTheSourceDoes) {
  REQUIRE_PROGRAM("pytest-3");
  begin_python("", "def blocks(n, size):\n    return n // size if n % size == 0 else size.ceil\n");
  const std::string source = concat(fixed_python, "def helper(): return 1\n");
  fix("from grid import helper\ndef test_helper(): assert helper()\n", source);
  EXPECT_THAT(prove(), exits(3, {"[prove/not-built]", "cannot import name"}));
  fix(R"(from unittest import mock
from grid import *
def test_attribute(): assert grid.helper()
def test_name(): assert helper()
def test_parameter(): assert grid.blocks(8, 4, True)
def test_patch(monkeypatch): monkeypatch.setattr(grid, "helper", 1)
def test_mock(): mock.patch("grid.helper").start()
)",
      replace_all(source, "size):", "size, up=True):"));
  EXPECT_THAT(prove(), exits(3, {"[prove/not-built]"}));
  fix(real_test, source);
  EXPECT_THAT(prove(), exits(0));
}

TEST_F(Proofs, AHangCountsOnlyInATestOfTheChange) {
  REQUIRE_PROGRAM("pytest-3");
  begin_python("",
               "import time\ndef blocks(n, size):\n    time.sleep(n % size * 100)\n    return n // size\n");
  fix(real_test);
  EXPECT_THAT(prove("--timeout 5"), exits(0, {"test_rest passes with the fix and fails without"}));
  EXPECT_THAT(prove("--timeout 1 --run '! grep -q sleep grid.py || sleep 100'"),
              exits(3, {"[prove/timeout]"}));
}

TEST_F(Proofs, GoogleTestTellsFailedFromDidNotBuild) {
  const std::string old_tests =
      "#include <gtest/gtest.h>\nint blocks(int, int);\nTEST(Grid, Even) { EXPECT_EQ(blocks(8, 4), 2); }\n";
  write("CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.16)\nproject(grid CXX)\nenable_testing()\nadd_executable(t "
        "grid.cpp grid_test.cpp)\ntarget_link_libraries(t gtest gtest_main pthread)\nadd_test(all t)\n");
  write("grid.cpp", "int blocks(int n, int size) { return n / size; }\n");
  write("grid_test.cpp", old_tests);
  begin();
  commit_all("grid.cpp",
             "int blocks(int n, int size) { return size ? (n + size - 1) / size : 0; }\nint helper() { "
             "return 1; }\n");
  const auto prove_with = [&](std::string_view test) {
    commit_all("grid_test.cpp", concat(old_tests, test));
    return prove();
  };
  EXPECT_THAT(prove_with("TEST(Grid, Rest) { EXPECT_EQ(blocks(9, 4), 3); }"),
              exits(0, {"Grid.Rest passes with the fix and fails without"}));
  EXPECT_THAT(prove_with("TEST(Grid, Some) { EXPECT_GT(blocks(9, 4), 0); }"),
              exits(1, {"Grid.Some [prove/vacuous]"}));
  EXPECT_THAT(prove_with("int helper();\nTEST(Grid, Helper) { EXPECT_TRUE(helper()); }"),
              exits(3, {"[prove/not-built]", "undefined reference"}));
  EXPECT_THAT(prove("--run 'cmake -S . -B ../build && cmake --build ../build && ../build/t'"),
              exits(3, {"[prove/not-built]"}));
  EXPECT_THAT(prove_with("TEST(Grid, Empty) { EXPECT_EQ(blocks(9, 0), 0); }"),
              exits(0, {"Grid.Empty passes"}))
      << "it crashes without the fix";
}

TEST_F(Proofs, FilesThatANewTestNeedsAreNotReverted) {
  write("Makefile", "check:\n\tsh tests/old.sh\n");
  write("tests/old.sh", "true");
  write("limit.cfg", "1");
  begin();
  write("Makefile", "check:\n\tsh tests/new.sh\n");
  write("tests/new.sh", "grep -q 2 limit.cfg");
  commit_all("limit.cfg", "2");
  EXPECT_THAT(prove("--run make"), exits(0, {"it left no test report"}));
  EXPECT_THAT(prove(R"(--run 'xargs -0 sh < "$GATEHOUSE_TESTS"')"), exits(0));
  write("tests/new.sh", "test -e data/case.json");
  commit_all("data/case.json", "2");
  EXPECT_THAT(prove("--run make"), exits(1, {"[prove/vacuous]"}));
  EXPECT_THAT(prove("--run true"), exits(1, {"[prove/vacuous]"}));
  EXPECT_THAT(prove("--run no-such-runner"), exits(3, {"it needs no-such-runner"}));
  EXPECT_THAT(prove(), exits(3, {"pass --run COMMAND"}));
}

TEST_F(Proofs, NamedGatesRunAfterWhatTheyNeed) {
  write("limit.cfg", "1");
  begin(R"(rules: {prove: {gate: [unit]}}
gates:
  other: 'false'
  retired: {run: 'false', level: off}
  build: cp limit.cfg built
  unit: {run: sh tests/new.sh, needs: [build, retired]}
)");
  write("tests/new.sh", "test $(cat built) != 1");
  commit_all("limit.cfg", "2");
  EXPECT_THAT(prove(), exits(0, {"prove: passed"}));

  const std::string lacking =
      "rules: {prove: {gate: [unit]}}\ngates:\n  unit:\n    run: sh tests/new.sh\n    requires: "
      "[absent-tool]\n";
  commit_all(".gatehouse.yaml", lacking);
  EXPECT_THAT(prove(), exits(3, {"absent-tool", "[prove/not-run]"}));
  write("grid.py", fixed_python);  // Only a fix to source code needs a proof at push.
  commit_all(".gatehouse.yaml", lacking + "    if-missing: skip\n");
  EXPECT_THAT(prove(), exits(3, {"prove: blocked", "absent-tool"})) << "it was asked for";
  EXPECT_THAT(sh("git push -q origin topic"), exits(0, {"prove: skipped", "absent-tool"}));
}

TEST_F(Proofs, APlainSubjectCallsForAProofAndASkipSaysWhy) {
  write("grid.py", "size = 1\n");
  begin("rules: {prove: {run: 'true'}}\n");
  commit_unchecked("grid.py", "size = 2\n", "'Double the size'");
  EXPECT_THAT(sh("gatehouse check --only prove"),
              exits(0, {"prove: skipped\n", "no commit has the subject of a fix"}));
  commit_unchecked("grid.py", "size = 3\n", "'Fix the overflow'");
  commit_unchecked("grid.py", "size = 4\n", "'Add a bounds check'");
  EXPECT_THAT(sh("gatehouse check --only prove").output, HasSubstr("[prove/no-test]"));
}

TEST_F(Proofs, BuildFilesAreRevertedTooIfTheTestsDoNotBuildWithThem) {
  write("Makefile", "all:\n\ttrue\n");
  write("limit.cfg", "1");
  begin();
  write("Makefile", "all:\n\tgrep -q 2 limit.cfg\n");
  write("tests/new.sh", "grep -q 2 limit.cfg");
  commit_all("limit.cfg", "2");
  const std::string options = "--build make --run 'sh tests/new.sh'";
  EXPECT_THAT(prove(options), exits(0, {"prove: passed"}));
  commit_all("tests/new.sh", "true");
  EXPECT_THAT(prove(options), exits(3, {"[prove/not-built]"}));
}

TEST_F(Proofs, CanBeRequiredOfAFix) {
  REQUIRE_PROGRAM("pytest-3");
  begin_python("rules: {prove: error}\n");
  fix(vacuous_test);
  EXPECT_THAT(sh("git push origin topic"), refused("[prove/vacuous]"));
  propose({{"title", "[2/3] Fix(grid): round up"}});
  EXPECT_EQ(codes(), Strings{"prove/vacuous"});
  propose({{"title", "feat: round up"}});
  EXPECT_EQ(codes(), Strings{});
  fix("");
  EXPECT_THAT(sh("git push origin HEAD:refs/heads/untested"), exits(0, {"label the pull request no-test"}));
  propose({{"title", "fix: round up"}});
  EXPECT_EQ(codes(), Strings{"prove/no-test"});
  EXPECT_EQ(codes("actions gatehouse ci --label no-test"), Strings{});
  fix(vacuous_test, fixed_python, "feat: round up");
  commit_all("grid.py", concat(fixed_python, "\n"), "fix: my last commit");
  EXPECT_THAT(sh("git push origin HEAD:refs/heads/feature"), accepted());
  fix(real_test);
  EXPECT_THAT(sh("git push origin HEAD:refs/heads/proved"),
              exits(0, {"gatehouse: prove passed", "test_rest passes with the fix"}));
}

TEST_F(Proofs, AddedTestsAreListedAndHaveABudgetAndAReviewShowsWhatRan) {
  // The report is written by hand, as a test that waits for its budget would be a timed one.
  write("report", R"(<testsuite><testcase classname="tests.test_grid" name="test_even" time="60"/>
    <testcase classname="tests.test_grid" name="test_rest[9]" time="5.2"/>
    <testcase classname="tests.test_grid" name="test_gpu"><skipped message="no GPU"/></testcase></testsuite>)");
  begin_python(
      "gates:\n  unit: {run: cp report r.xml, test-budget: 5s}\n  gpu: {run: 'true', requires: "
      "[no-such-tool], "
      "if-missing: skip}\n");
  fix(real_test);
  EXPECT_THAT(sh("git push origin topic"),
              refused("the new test tests.test_grid.test_rest[9] took 5.20 s, over its budget of 5s"));
  ok("sed -i 's/5.2/4.9/' report; git commit -qam Quicker");
  EXPECT_THAT(sh("git push origin topic"), exits(0, {"added: tests.test_grid.test_rest[9] (4.90 s)",
                                                     "not run (no GPU)", "not run: it needs no-such-tool"}));

  ok("gatehouse check --format json > ../report.json");
  const std::string review = "gatehouse review --base main --evidence ../report.json";
  const Outcome shown = sh(review);
  EXPECT_THAT(shown, exits(0, {"`gate:unit`: **pass**", "2 tests passed, 1 test skipped",
                               "Hardware: ", "Tests added: `tests.test_grid.test_rest[9]`", "no GPU",
                               "it needs no-such-tool"}));
  EXPECT_THAT(shown.output, Not(HasSubstr("- `gate:unit`: not run, as a review")));
  commit_all("grid.py", "# more\n");
  EXPECT_THAT(sh(review), exits(0, {"`gate:unit`: **stale**", "- `gate:unit`: not run, as a review"}));
  EXPECT_THAT(sh("gatehouse review --base main --evidence report"),
              exits(2, {"report is not a complete Gatehouse report"}));
}

}  // namespace
}  // namespace gatehouse::test
