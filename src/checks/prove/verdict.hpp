#pragma once

// Decides from the runs with and without a fix whether the tests prove it. It does no I/O.

#include "gates/command.hpp"
#include "gates/tests/test_names.hpp"

namespace gatehouse::prove {

/// The result of building and testing one commit.
struct TestRun {
  /// That of the last command. After one that does not succeed, no other is run.
  CommandStatus status = CommandStatus::succeeded;
  /// Why that command did not succeed.
  std::optional<Finding> failure{};
  /// Whether a command that only builds has failed, and whether one has succeeded.
  bool failed_to_build = false;
  bool was_built = false;
  /// Nothing if only the exit code is known.
  std::optional<TestCases> tests{};
  std::string log{};
};

enum class Verdict { proved, vacuous, no_test, broken, not_built, not_run, timeout, unclear, no_fix };

constexpr auto names_of(Verdict /*type*/) {
  return std::to_array<std::string_view>(
      {"proved", "vacuous", "no-test", "broken", "not-built", "not-run", "timeout", "unclear", "no-fix"});
}

/// The figures of the rule `prove`.
struct Proof {
  Verdict verdict = Verdict::proved;
  /// Why the fix is not proved. Its code comes from the verdict.
  Finding problem{};
  /// The tests that fail without the fix. Empty if only the exit code is known.
  Strings failing{};
  /// The added tests that pass either way.
  Strings always_passing{};
  /// Nothing if no test was run.
  std::optional<std::string> hardware{};

  /// Only successful proofs are cached.
  static auto members(auto& self) { return std::tie(self.failing, self.always_passing); }
  Result result() const;
  Record record() const;
};

struct ChangedTests {
  Strings paths;
  /// All tests in those files, and the new ones among them.
  TestNames defined;
  TestNames added;
};

class RunComparison {
 public:
  RunComparison(ChangedTests changed, TestRun with_fix);

  /// Returns the verdict if the run with the fix already rules out a proof.
  std::optional<Proof> check_run_with_fix() const;
  Proof compare(const TestRun& without) const;

 private:
  Strings only_added(Strings names) const;
  Proof broken() const;
  Proof vacuous() const;

  ChangedTests changed_;
  TestRun with_fix_;
  /// Whether the report has tests of the changed files. If so, the lists hold only those, and otherwise all.
  bool has_changed_tests_ = false;
  Strings passed_;
  Strings failed_;
  Strings skipped_;
};

}  // namespace gatehouse::prove
