// The verdicts in the table "Results" of docs/prove.md.

#include <gmock/gmock.h>

#include "checks/prove/verdict.hpp"

namespace gatehouse::prove {
namespace {

TestCase passes(const std::string& name) {
  return {"Grid." + name};
}
TestCase fails(const std::string& name, std::string message = "wrong", std::string last_line = "") {
  return {"Grid." + name, TestStatus::failed, std::move(message), 0, std::move(last_line)};
}
TestCase is_skipped(const std::string& name) {
  return {"Grid." + name, TestStatus::skipped};
}

TestRun stopped(CommandStatus status, std::string log = "") {
  return {.status = status, .failure = Finding{"gate/x", "it stopped"}, .log = std::move(log)};
}

TestRun reported(TestCases tests) {
  TestRun run = count_tests(tests, TestStatus::failed) > 0 ? stopped(CommandStatus::failed) : TestRun();
  run.tests = std::move(tests);
  return run;
}

/// The changed test file defines Old and New, and the change adds New. Other is defined elsewhere.
Proof proof_from(const TestRun& with_fix, const TestRun& without) {
  const RunComparison runs({{"tests/test_grid.py"},
                            TestNames({{"Grid", "Old"}, {"Grid", "New"}}),
                            TestNames({TestDefinition{"Grid", "New"}})},
                           with_fix);
  const auto early = runs.check_run_with_fix();
  return early ? *early : runs.compare(without);
}

TEST(ProveVerdict, FollowsFromTheTwoRuns) {
  const TestRun good = reported({passes("Old"), passes("New")});
  const TestRun exited = stopped(CommandStatus::failed);
  const TestRun no_compile = stopped(CommandStatus::failed, "t.cpp:3:1: error: 'helper' was not declared");
  TestRun failed_build_step = exited;
  failed_build_step.failed_to_build = true;
  TestRun no_tool = stopped(CommandStatus::other_problem);
  no_tool.failure->blocks = true;
  const std::string no_name = "AttributeError: module 'grid' has no attribute 'helper'";
  const std::vector<std::tuple<const char*, TestRun, TestRun, const char*>> cases{
      {"the new test fails", good, reported({passes("Old"), fails("New")}), "proved"},
      {"an edited test fails", good, reported({fails("Old"), passes("New")}), "proved"},
      {"a test crashes", good, stopped(CommandStatus::failed, "[ RUN      ] Grid.New\n"), "proved"},
      {"a test hangs", good, stopped(CommandStatus::timed_out, "[ RUN      ] Grid.New\n"), "proved"},
      {"no report, only exit codes", {}, exited, "proved"},
      {"a broken test elsewhere does not spoil it", reported({passes("New"), fails("Other")}),
       reported({fails("New"), fails("Other")}), "proved"},
      {"all tests count if none is known", reported({passes("Other")}), reported({fails("Other")}), "proved"},
      {"the code under test misses a name", good,
       reported({fails("New", no_name, "src/a.py:3: AttributeError")}), "proved"},
      {"all pass", good, good, "vacuous"},
      {"no report, and both succeed", {}, {}, "vacuous"},
      {"a test elsewhere does not prove it", reported({passes("New"), passes("Other")}),
       reported({passes("New"), fails("Other")}), "vacuous"},
      {"the new test fails with the fix", reported({passes("Old"), fails("New")}), good, "broken"},
      {"an edited test fails on both sides", reported({fails("Old"), passes("New")}),
       reported({fails("Old"), passes("New")}), "broken"},
      {"it does not build with the fix", no_compile, good, "broken"},
      {"it hangs with the fix", stopped(CommandStatus::timed_out), good, "broken"},
      {"a compiler error", good, no_compile, "not-built"},
      {"a compiler error, and no report", {}, no_compile, "not-built"},
      {"the build step fails", {}, failed_build_step, "not-built"},
      {"the test misses a name", good,
       reported({fails("New", no_name, "tests/test_grid.py:3: AttributeError")}), "not-built"},
      {"CTest finds no program", good, reported({fails("New", "Not Run")}), "not-built"},
      {"no test ran", reported({}), good, "not-run"},
      {"all are skipped", reported({is_skipped("Old"), is_skipped("New")}), good, "not-run"},
      {"the new test is skipped", reported({passes("Old"), is_skipped("New")}),
       reported({passes("Old"), is_skipped("New")}), "not-run"},
      {"a tool is missing", no_tool, good, "not-run"},
      {"a hang elsewhere", good, stopped(CommandStatus::timed_out, "[ RUN      ] Grid.Other\n"), "timeout"},
      {"a hang, and no report", {}, stopped(CommandStatus::timed_out), "timeout"},
      {"the new test is left out", good, reported({passes("Old")}), "unclear"},
  };
  for (const auto& [what, with_fix, without, verdict] : cases) {
    const Proof proof = proof_from(with_fix, without);
    EXPECT_EQ(name_of(proof.verdict), verdict) << what;
    Result result = proof.result();
    result.update_status(Level::error);
    const Status failure = is_one_of(verdict, "vacuous broken") ? Status::fail : Status::blocked;
    EXPECT_EQ(result.status, proof.verdict == Verdict::proved ? Status::pass : failure) << what;
  }
}

TEST(ProveVerdict, ListsTheAddedTestsThatPassEitherWay) {
  const Proof proof =
      proof_from(reported({passes("Old"), passes("New")}), reported({fails("Old"), passes("New")}));
  EXPECT_EQ(proof.failing, Strings{"Grid.Old"});
  EXPECT_EQ(proof.always_passing, Strings{"Grid.New"});
  const Proof with_parameters = proof_from(reported({passes("New[8]"), passes("New[9]")}),
                                           reported({passes("New[8]"), fails("New[9]")}));
  EXPECT_EQ(with_parameters.always_passing, Strings{});
}

}  // namespace
}  // namespace gatehouse::prove
