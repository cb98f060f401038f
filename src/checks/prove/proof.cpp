#include "checks/prove/proof.hpp"

#include <set>

#include "cache/serialize.hpp"
#include "checks/prove/reading.hpp"
#include "gates/tests/added_tests.hpp"

namespace gatehouse::prove {
namespace {

using Outcome = TestCase::Outcome;

constexpr size_t max_named_tests = 5;

std::string without_parameters(const std::string& test) {
  return test.substr(0, test.find('['));
}

/// Each function once, however many cases it has.
Strings functions_of(const Strings& tests) {
  Strings names;
  for (const std::string& test : tests) {
    if (names.empty() || names.back() != without_parameters(test)) {
      names.push_back(without_parameters(test));
    }
  }
  return names;
}

std::string some_of(const Strings& tests) {
  return join_first(functions_of(tests), max_named_tests);
}

Result without_proof(const std::string& verdict, Finding finding) {
  finding.code = "prove/" + verdict;
  return {.rule = "prove", .findings = {std::move(finding)}, .untyped = {{"verdict", verdict}}};
}

/// With the end of the run's log, and its place.
Finding about_run(const TestRun& run, std::string message, const std::string& remedy) {
  const Finding cause = run.failure.value_or(Finding{});
  return {.code = "",
          .message = std::move(message),
          .hint = concat(remedy, remedy.empty() || cause.hint.empty() ? "" : "; ", cause.hint),
          .detail = cause.detail,
          .blocks = true};
}

struct Proof {
  /// Empty if only the exit code is known.
  Strings failing;
  /// Added tests that pass either way.
  Strings idle;

  static auto members(auto& self) { return std::tie(self.failing, self.idle); }

  Result result() const {
    Result result{.rule = "prove", .untyped = {{"verdict", "proved"}, {"failing", failing}, {"idle", idle}}};
    result.summary = failing.empty()
                         ? "the command passes with the fix and fails without; it left no test report"
                         : concat(some_of(failing),
                                  functions_of(failing).size() == 1 ? " passes with the fix and fails"
                                                                    : " pass with the fix and fail",
                                  " without");
    if (!idle.empty()) {
      result.findings = {
          note("prove/idle", concat("added, and passing without the fix too: ", some_of(idle)))};
    }
    return result;
  }
};

TestNames defined_in_tests(const git::Repository& repository, const Reversal& reversal) {
  std::vector<git::FilePair> as_new = reversal.tests();
  for (git::FilePair& pair : as_new) {
    pair.before.mode = git::Mode::absent;
  }
  return tests_added_by(repository, as_new);
}

/// The run with the fix, which each run without it is read against.
class Witnesses {
 public:
  Witnesses(const git::Repository& repository, const Reversal& reversal, TestRun with_fix)
      : run_(std::move(with_fix)),
        paths_(reversal.test_paths()),
        added_(tests_added_by(repository, reversal.tests())) {
    const TestNames defined = defined_in_tests(repository, reversal);
    const TestCases all = run_.tests.value_or(TestCases{});
    // A change to a test's data defines no test, and CTest may know a program by any name.
    are_named_ =
        std::ranges::any_of(all, [&defined](const TestCase& test) { return defined.define(test.name); });
    for (const TestCase& test : all) {
      if (!are_named_ || defined.define(test.name)) {
        by_outcome_[test.outcome].push_back(test.name);
      }
    }
  }

  /// Why the run with the fix is no ground for a proof.
  std::optional<Result> objection() {
    const bool has_added_failure = std::ranges::any_of(
        by_outcome_[Outcome::failed], [this](const std::string& name) { return added_.define(name); });
    if (has_added_failure ||
        (run_.failure && (by_outcome_[Outcome::passed].empty() || run_.failure->code != "gate/failed"))) {
      return broken();
    }
    if (run_.tests && by_outcome_[Outcome::passed].empty()) {
      return without_proof(
          "not-run", about_run(run_,
                               by_outcome_[Outcome::skipped].empty() ? "the command ran no test"
                                                                     : "the change's tests were all skipped",
                               "run it on a machine that has what they need, or correct the command"));
    }
    return std::nullopt;
  }

  std::optional<Proof> proof_in(const TestRun& without) {
    if (!run_.tests) {
      const bool has_failed =
          without.failure && without.failure->code == "gate/failed" && !shows_build_failure(without);
      return has_failed ? std::optional(Proof{}) : std::nullopt;
    }
    const Strings& passed = by_outcome_[Outcome::passed];
    const std::set<std::string_view> candidates(passed.begin(), passed.end());
    Proof proof{cut_short(without, passed), {}};
    for (const TestCase& test : without.tests.value_or(TestCases{})) {
      if (candidates.contains(test.name) && test.outcome == Outcome::failed && !never_began(test, paths_) &&
          !is_failed_build(test, without)) {
        add_missing(proof.failing, {test.name});
      } else if (test.outcome == Outcome::passed && added_.define(test.name)) {
        proof.idle.push_back(test.name);
      }
    }
    const Strings functions = functions_of(proof.failing);
    std::erase_if(proof.idle, [&functions](const std::string& name) {
      return includes(functions, without_parameters(name));
    });
    return proof.failing.empty() ? std::nullopt : std::optional(proof);
  }

  /// For a run that holds no proof.
  Result verdict_on(const TestRun& without) {
    const TestCases cases = without.tests.value_or(TestCases{});
    const auto count = [&](Outcome outcome) {
      return std::ranges::count_if(cases, [&](const TestCase& test) {
        return test.outcome == outcome && includes(by_outcome_[Outcome::passed], test.name);
      });
    };
    const bool have_all_passed =
        run_.tests ? count(Outcome::passed) >= std::ssize(by_outcome_[Outcome::passed]) : !without.failure;
    if (have_all_passed) {
      // The test that fails may be the one that the change has edited.
      return by_outcome_[Outcome::failed].empty() ? vacuous() : broken();
    }
    if (without.failure && without.failure->code == "gate/timeout") {
      return without_proof("timeout", about_run(without,
                                                concat("without the fix, ", without.failure->message,
                                                       ", in no test that can be named"),
                                                ""));
    }
    if (shows_build_failure(without) || count(Outcome::failed) > 0) {
      return without_proof("not-built", about_run(without,
                                                  "without the fix the tests did not build, or use a name "
                                                  "that is missing, so none has shown the bug",
                                                  "test through an interface that the old code has too"));
    }
    return without_proof(
        "unclear",
        about_run(without, "without the fix, some of the change's tests did not run, and none failed",
                  "have the command run the same tests on both sides"));
  }

 private:
  /// A test of CTest's may itself compile, and its line does not say how it failed.
  static bool is_failed_build(const TestCase& test, const TestRun& run) {
    return test.message == "Failed" && !run.was_built && shows_build_failure(run);
  }

  Result broken() {
    const Strings& failed = by_outcome_[Outcome::failed];
    Finding finding = about_run(
        run_,
        concat("even with the fix, ", failed.empty() ? run_.failure->message : some_of(failed) + " failed"),
        "");
    finding.blocks = run_.failure && (run_.failure->blocks || contains(run_.log, "No module named pytest"));
    const std::string verdict = finding.blocks ? "not-run" : "broken";
    return without_proof(verdict, std::move(finding));
  }

  Result vacuous() {
    Strings skipped = by_outcome_[Outcome::skipped];
    std::erase_if(skipped, [this](const std::string& name) { return !added_.define(name); });
    if (!skipped.empty()) {
      return without_proof(
          "not-run",
          blocker("", concat("no test fails without the fix, but this did not run: ", some_of(skipped)),
                  "run it on a machine that has what it needs"));
    }
    Strings passed = by_outcome_[Outcome::passed];
    const auto is_added = [this](const std::string& name) { return added_.define(name); };
    const bool has_added = std::ranges::any_of(passed, is_added);
    std::erase_if(passed, [&](const std::string& name) { return has_added && !is_added(name); });
    return without_proof("vacuous", {.code = "",
                                     .message = concat("the tests also pass without the fix",
                                                       passed.empty() ? "" : ": ", some_of(passed)),
                                     .hint = concat("have a test reach the case that the fix mends",
                                                    are_named_ ? "" : ", and see that the command runs it")});
  }

  TestRun run_;
  Strings paths_;
  TestNames added_;
  bool are_named_ = false;
  /// The change's tests or, where none can be told, all.
  std::map<Outcome, Strings> by_outcome_;
};

Result run_both_sides(const Change& change, const Reversal& reversal, const Runner& runner,
                      const std::function<void(const Proof&)>& put) {
  Witnesses witnesses(*change.repository, reversal, runner.run(*change.head, "with-fix"));
  std::optional<Result> verdict = witnesses.objection();
  for (const git::Oid& commit : verdict ? git::Oids{} : reversal.commits()) {
    const TestRun without = runner.run(commit, verdict ? "without-any-change" : "without-fix");
    if (const auto proof = witnesses.proof_in(without)) {
      put(*proof);
      return proof->result();
    }
    // Taking back the build files may take the new test away, so the first verdict stands.
    if (!verdict) {
      verdict = witnesses.verdict_on(without);
    }
    // With more taken back, such a test could only fail for want of its data or its settings.
    if (verdict->findings.front().code != "prove/not-built") {
      break;
    }
  }
  return std::move(verdict.value());
}

}  // namespace

Result prove_fix(const Change& change, const Reversal& reversal, const Policy& policy, const Node& settings,
                 const Context& context) {
  if (reversal.fix().empty()) {
    return without_proof(
        "no-fix",
        blocker("", "the change has nothing but tests and documents, so there is no fix to take back",
                "commit the fix, or pass --base with a commit before it"));
  }
  if (reversal.test_paths().empty()) {
    return without_proof(
        "no-test",
        {.code = "",
         .message = "the change adds or changes no test",
         .hint = "add one that fails without the fix; if it lies in an unusual place, name that in `tests`"});
  }
  const Runner runner(change, policy, settings, context, reversal.test_paths());
  if (const auto lack = runner.missing()) {
    return runner.may_skip() ? skipped("prove", not_run("prove", "not run: " + lack->message))
                             : without_proof("not-run", *lack);
  }
  Hasher inputs = cache_key("prove");
  inputs.add(runner.identity())
      .add(join(reversal.test_paths(), "\n"))
      .add(change.repository->tree_of(*change.head).hex);
  for (const git::FilePair& pair : reversal.fix()) {
    inputs.add(pair.before.path).add(pair.before.oid.hex);
  }
  const Digest key = inputs.digest();
  const auto start = std::chrono::steady_clock::now();
  const auto known = context.results().get<Proof>(key);
  if (!known) {
    context.results().erase(key);
  }
  Result result = known ? known->result() : run_both_sides(change, reversal, runner, [&](const Proof& proof) {
    context.results().put(key, proof, context.starts_clean ? Build::clean : Build::incremental);
  });
  result.cached = known.has_value();
  result.untyped["hardware"] = runner.hardware();
  result.record_time(start);
  result.summary += result.summary.empty() || runner.hardware().empty() ? "" : ", on " + runner.hardware();
  return result;
}

}  // namespace gatehouse::prove
