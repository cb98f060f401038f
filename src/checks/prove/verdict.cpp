#include "checks/prove/verdict.hpp"

#include <set>

#include "settings/prove.hpp"

namespace gatehouse::prove {
namespace {

constexpr size_t max_named_tests = 5;

/// The tests that GoogleTest or CTest has started, but has not given a result for.
std::set<std::string_view> unfinished_tests(std::string_view log) {
  static const BytePattern started(R"((?m)(?:\[ RUN      \] |^ +Start +\d+: )([^\r\n]+))");
  static const BytePattern ended(
      R"((?m)\[ +(?:OK|FAILED|SKIPPED) +\] ([^\s,]+)|Test +#\d+: (.+?) \.*(?:   |\*\*\*)[A-Z])");
  std::set<std::string_view> names;
  for (const Views& found : started.all_groups(log)) {
    names.insert(found[0]);
  }
  for (const Views& found : ended.all_groups(log)) {
    names.erase(found[0].empty() ? found[1] : found[0]);
  }
  return names;
}

/// The tests on the stack that Python's fault handler has printed last.
TestNames on_python_stack(std::string_view log) {
  static const BytePattern frame(R"re((?m)^  File "([^"\n]+)", line \d+ in (test\w*))re");
  const size_t dump = log.rfind("(most recent call first):");
  std::vector<TestDefinition> tests;
  for (const Views& found : frame.all_groups(log.substr(std::min(dump, log.size())))) {
    tests.push_back({"", std::string(found[1]), fs::path(found[0]).stem()});
  }
  return TestNames(tests);
}

/// Whether Python did not find a name or a parameter. If a built-in value lacks an attribute, that is a wrong
/// result instead.
bool mentions_missing_name(std::string_view text) {
  static const BytePattern missing(
      R"(\b(?:ImportError|ModuleNotFoundError|NameError)\b|AttributeError: .*(?:has no|does not have the) attribute|)"
      R"(TypeError: .*(?:unexpected keyword argument|takes .*positional argument))");
  static const BytePattern built_in(
      R"('(?:NoneType|bool|int|float|str|bytes|tuple|list|dict|set|generator)' object has no)");
  return missing.occurs_in(text) && !built_in.occurs_in(text);
}

/// Whether a compiler, a linker or a Python import has stopped the run.
bool shows_build_failure(const TestRun& run) {
  static const BytePattern sign(
      R"((?m)^\S[^\n]*?(?::\d+|\(\d+\)): (?:fatal )?error\b|undefined (?:reference to|symbol)|ld returned \d|^CMake Error|No rule to make target|)"
      R"(^(?:\S+: )(?:fatal )?error: [^\n]*(?:[Nn]o such file|missing and no known rule)|^(?:E +)?(?:ImportError|ModuleNotFoundError|SyntaxError)\b|ERROR collecting|^error\[E\d+\]|\[build failed\])");
  return run.failure &&
         (run.failed_to_build || sign.occurs_in(run.log) || (!run.tests && mentions_missing_name(run.log)));
}

/// Whether a test failed only because a program or a name was missing, before it could test anything.
bool never_started(const TestCase& test, const Strings& test_paths) {
  if (test.message == "Not Run" || test.message == "collection failure" ||
      test.name.ends_with("_NOT_BUILT")) {
    return true;
  }
  // The same error in the code under test may be the bug itself.
  const bool is_raised_by_test = std::ranges::any_of(test_paths, [&test](const std::string& path) {
    return contains(test.last_line, concat(file_name_of(path), ':'));
  });
  const bool is_raised_by_mock =
      contains(test.last_line, "mock.py:") || contains(test.last_line, "monkeypatch.py:");
  return (is_raised_by_test || is_raised_by_mock) && mentions_missing_name(test.message);
}

/// Those of `names` in which the run crashed or was stopped.
Strings interrupted_tests(const TestRun& run, const Strings& names) {
  Strings found;
  if (!run.failure || run.failed_to_build) {
    return found;
  }
  const auto open = unfinished_tests(run.log);
  // pytest also prints the stack of a slow test that goes on to pass, but then it writes its report.
  const TestNames stacked = run.tests ? TestNames() : on_python_stack(run.log);
  std::ranges::copy_if(names, std::back_inserter(found),
                       [&](const std::string& name) { return open.contains(name) || stacked.matches(name); });
  return found;
}

std::string without_parameters(const std::string& test) {
  return test.substr(0, test.find('['));
}

/// Each test function once, however many parameters it has.
Strings functions_of(Strings tests) {
  std::ranges::transform(tests, tests.begin(), without_parameters);
  tests.erase(std::unique(tests.begin(), tests.end()), tests.end());
  return tests;
}

std::string list_tests(const Strings& tests) {
  return join_first(functions_of(tests), max_named_tests);
}

/// A blocker that shows the end of the run's log, and says where the whole log is.
Proof blocked_by(Verdict verdict, const TestRun& run, std::string message, const std::string& hint = {}) {
  const Finding cause = run.failure.value_or(Finding{});
  Proof proof{verdict, blocker("", std::move(message),
                               concat(hint, hint.empty() || cause.hint.empty() ? "" : "; ", cause.hint))};
  proof.problem.detail = cause.detail;
  return proof;
}

}  // namespace

Result Proof::result() const {
  Result result{.rule = std::string(ProveSettings::id), .data = RuleData(*this)};
  if (verdict != Verdict::proved) {
    result.findings.emplace_back(problem).code = concat("prove/", name_of(verdict));
    return result;
  }
  result.summary =
      failing.empty() ? "the command passes with the fix and fails without; it left no test report"
      : functions_of(failing).size() == 1 ? list_tests(failing) + " passes with the fix and fails without"
                                          : list_tests(failing) + " pass with the fix and fail without";
  result.summary += hardware.value_or("").empty() ? "" : ", on " + *hardware;
  if (!always_passing.empty()) {
    result.findings = {
        note("prove/idle", "these added tests pass without the fix too: " + list_tests(always_passing))};
  }
  return result;
}

Record Proof::record() const {
  Record all{{"verdict", std::string(name_of(verdict))}};
  if (verdict == Verdict::proved) {
    all.insert({{"failing", failing}, {"idle", always_passing}});
  }
  if (hardware) {
    all["hardware"] = *hardware;
  }
  return all;
}

RunComparison::RunComparison(ChangedTests changed, TestRun with_fix)
    : changed_(std::move(changed)), with_fix_(std::move(with_fix)) {
  const TestCases all = with_fix_.tests.value_or(TestCases{});
  const auto is_changed = [this](const TestCase& test) { return changed_.defined.matches(test.name); };
  // None may match: a change to a test's data defines no test, and CTest may know a program by any name.
  has_changed_tests_ = std::ranges::any_of(all, is_changed);
  for (const TestCase& test : all) {
    if (!has_changed_tests_ || is_changed(test)) {
      (test.status == TestStatus::passed   ? passed_
       : test.status == TestStatus::failed ? failed_
                                           : skipped_)
          .push_back(test.name);
    }
  }
}

Strings RunComparison::only_added(Strings names) const {
  std::erase_if(names, [this](const std::string& name) { return !changed_.added.matches(name); });
  return names;
}

std::optional<Proof> RunComparison::check_run_with_fix() const {
  if (!only_added(failed_).empty() ||
      (with_fix_.failure && (passed_.empty() || with_fix_.status != CommandStatus::failed))) {
    return broken();
  }
  if (with_fix_.tests && passed_.empty()) {
    return blocked_by(Verdict::not_run, with_fix_,
                      skipped_.empty() ? "the command ran no test" : "the change's tests were all skipped",
                      "run it on a machine that has what they need, or correct the command");
  }
  return std::nullopt;
}

Proof RunComparison::compare(const TestRun& without) const {
  const std::set<std::string_view> candidates(passed_.begin(), passed_.end());
  const bool has_build_failure = shows_build_failure(without);
  Proof proof{.failing = interrupted_tests(without, passed_)};
  size_t still_passing = 0;
  bool has_other_failure = false;
  for (const TestCase& test : without.tests.value_or(TestCases{})) {
    if (test.status == TestStatus::passed) {
      still_passing += candidates.count(test.name);
      proof.always_passing.push_back(test.name);
    } else if (test.status == TestStatus::failed && candidates.contains(test.name)) {
      // A CTest test may itself run a compiler, and CTest only says "Failed" for it.
      const bool is_invalid = never_started(test, changed_.paths) ||
                              (test.message == "Failed" && !without.was_built && has_build_failure);
      add_missing(proof.failing, is_invalid ? Strings() : Strings{test.name});
      has_other_failure |= is_invalid;
    }
  }
  if (with_fix_.tests ? !proof.failing.empty()
                      : without.status == CommandStatus::failed && !has_build_failure) {
    const Strings functions = functions_of(proof.failing);
    proof.always_passing = with_fix_.tests ? only_added(proof.always_passing) : Strings();
    std::erase_if(proof.always_passing,
                  [&](const auto& name) { return includes(functions, without_parameters(name)); });
    return proof;
  }
  if (with_fix_.tests ? still_passing >= passed_.size() : !without.failure) {
    // A test that fails on both sides may be the one that the change has edited.
    return failed_.empty() ? vacuous() : broken();
  }
  if (without.status == CommandStatus::timed_out) {
    return blocked_by(
        Verdict::timeout, without,
        concat("without the fix, ", without.failure->message, ", but not in a test of the change"));
  }
  if (has_build_failure || has_other_failure) {
    return blocked_by(Verdict::not_built, without,
                      "without the fix, the tests do not build or use a name that does not exist, so none "
                      "has shown the bug",
                      "test through an interface that the old code has too");
  }
  return blocked_by(Verdict::unclear, without,
                    "without the fix, some of the change's tests did not run, and none failed",
                    "have the command run the same tests on both sides");
}

Proof RunComparison::broken() const {
  const bool could_not_run =
      with_fix_.failure && (with_fix_.failure->blocks || contains(with_fix_.log, "No module named pytest"));
  Proof proof = blocked_by(could_not_run ? Verdict::not_run : Verdict::broken, with_fix_,
                           "even with the fix, " + (failed_.empty() ? with_fix_.failure->message
                                                                    : list_tests(failed_) + " failed"));
  proof.problem.blocks = could_not_run;
  return proof;
}

Proof RunComparison::vacuous() const {
  if (const Strings skipped = only_added(skipped_); !skipped.empty()) {
    return {Verdict::not_run,
            blocker("", "no test fails without the fix, but these did not run: " + list_tests(skipped),
                    "run them on a machine that has what they need")};
  }
  const Strings added = only_added(passed_);
  return {Verdict::vacuous,
          {"",
           concat("the tests also pass without the fix", passed_.empty() ? "" : ": ",
                  list_tests(added.empty() ? passed_ : added)),
           concat("add a test for the case that the fix corrects",
                  has_changed_tests_ ? "" : ", and check that the command runs it")}};
}

}  // namespace gatehouse::prove
