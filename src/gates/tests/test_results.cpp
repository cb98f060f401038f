#include "gates/tests/test_results.hpp"

#include <array>

#include "gates/machine.hpp"
#include "gates/tests/added_tests.hpp"

namespace gatehouse {
namespace {

using Outcome = TestCase::Outcome;

constexpr std::array<std::string_view, 3> outcome_names{"passed", "skipped", "failed"};
constexpr size_t max_names_shown = 10;

std::string_view outcome_name(Outcome outcome) {
  return outcome_names.at(static_cast<size_t>(outcome));
}

int64_t count_of(const TestCases& cases, Outcome outcome) {
  return std::ranges::count(cases, outcome, &TestCase::outcome);
}

/// One note for each reason.
void note_skipped(const TestCases& cases, std::vector<Finding>& findings) {
  std::map<std::string_view, Views> by_reason;
  for (const TestCase& test : cases) {
    if (test.outcome == Outcome::skipped) {
      // GoogleTest puts the place first, and the reason on the next line.
      by_reason[std::string_view(test.message).substr(test.message.rfind('\n') + 1)].push_back(test.name);
    }
  }
  for (auto& [reason, names] : by_reason) {
    names.erase(std::unique(names.begin(), names.end()), names.end());
    findings.push_back(
        note("gate/tests-skipped", concat("not run", reason.empty() ? "" : concat(" (", reason, ')'), ": ",
                                          join_first(names, max_names_shown))));
  }
}

}  // namespace

Record TestData::record() const {
  Record all{{"hardware", hardware}, {"gpu", gpu}};
  if (!cases) {
    return all;
  }
  for (const Outcome outcome : {Outcome::failed, Outcome::passed, Outcome::skipped}) {
    all[std::string(outcome_name(outcome))] = count_of(*cases, outcome);
  }
  Records tests;
  for (const TestCase& test : *cases) {
    tests.push_back({{"name", test.name},
                     {"status", std::string(outcome_name(test.outcome))},
                     {"message", test.message},
                     {"milliseconds", int64_t{test.milliseconds}}});
  }
  if (!tests.empty()) {
    all["tests"] = std::move(tests);
  }
  all["added_tests"] = added;
  return all;
}

void TestResults::report(const Gate& gate, const Lazy<TestNames>& added, Result& result) const {
  const Strings models = gpu_models(gpus);
  TestData data{hardware_of(gate, gpus), join(models, ", "), cases};
  Strings counts;
  if (cases) {
    for (const Outcome outcome : {Outcome::failed, Outcome::passed, Outcome::skipped}) {
      if (const int64_t count = count_of(*cases, outcome); count > 0) {
        counts.push_back(concat(pluralize(static_cast<size_t>(count), "test"), ' ', outcome_name(outcome)));
      }
    }
    for (const TestCase& test : *cases) {
      if (test.outcome == Outcome::failed) {
        result.findings.push_back(
            {.code = "gate/test-failed", .message = test.name + " failed", .detail = test.message});
      }
    }
    note_skipped(*cases, result.findings);
    data.added = report_added_tests(*cases, *added, gate, result);
  }
  result.data = RuleData(std::move(data));
  result.summary = concat(!cases           ? "it left no test report, so only its exit code is known"
                          : counts.empty() ? "no test ran"
                                           : join(counts, ", "),
                          cases && cases->empty() ? ""
                          : models.empty()        ? ", without a GPU"
                                                  : concat(", on ", join(models, " and ")),
                          gate.sanitizers.empty() ? "" : concat(", under ", join(gate.sanitizers, " and ")));
}

std::optional<Finding> TestResults::nothing_ran() const {
  if (!cases || count_of(*cases, Outcome::skipped) < std::ssize(*cases)) {
    return std::nullopt;
  }
  return cases->empty()
             ? blocker("gate/no-tests", "the command found no test to run",
                       "correct the command or its filter, so that it finds the tests")
             : blocker("gate/all-skipped", "every test was skipped",
                       "run it on a machine that has what they need, or give the gate `if-missing: skip`");
}

}  // namespace gatehouse
