#include "gates/tests/test_results.hpp"

#include "bench/quantity.hpp"

namespace gatehouse {
namespace {

constexpr size_t max_names_shown = 10;
constexpr std::array reported_order{TestStatus::failed, TestStatus::passed, TestStatus::skipped};

void report_failed_and_skipped(const TestCases& cases, std::vector<Finding>& findings) {
  std::map<std::string_view, Views> skipped_by_reason;
  for (const TestCase& test : cases) {
    if (test.status == TestStatus::failed) {
      findings.push_back(
          {.code = "gate/test-failed", .message = test.name + " failed", .detail = test.message});
    } else if (test.status == TestStatus::skipped) {
      // GoogleTest gives the location first, and the reason on the next line.
      skipped_by_reason[std::string_view(test.message).substr(test.message.rfind('\n') + 1)].push_back(
          test.name);
    }
  }
  for (auto& [reason, names] : skipped_by_reason) {
    names.erase(std::unique(names.begin(), names.end()), names.end());
    findings.push_back(
        note("gate/tests-skipped", concat("not run", reason.empty() ? "" : concat(" (", reason, ')'), ": ",
                                          join_first(names, max_names_shown))));
  }
}

/// Lists the added tests, checks them against the gate's `test-budget`, and returns their names.
Strings report_added(const TestCases& cases, const TestNames& added, const Gate& gate,
                     std::vector<Finding>& findings) {
  const std::string budget = gate.settings.test_budget.empty() ? "5s" : gate.settings.test_budget;
  const uint64_t unit = budget.ends_with("ms") ? 1 : contains(budget, "m") ? 60'000 : 1000;
  // A sanitizer makes a test many times slower.
  const bool has_budget = budget != "off" && gate.sanitizers.empty();
  Strings names;
  Strings shown;
  for (const TestCase& test : cases) {
    if (!added.matches(test.name)) {
      continue;
    }
    const std::string time = bench::with_decimals(test.milliseconds / 1000.0, 2) + " s";
    names.push_back(test.name);
    shown.push_back(concat(test.name, " (", test.status == TestStatus::skipped ? "not run" : time, ')'));
    if (has_budget && test.milliseconds > std::stoull(budget) * unit) {
      findings.push_back({"gate/slow-test",
                          concat("the new test ", test.name, " took ", time, ", over its budget of ", budget),
                          "give it a smaller input, or move it to a gate with a larger `test-budget`"});
    }
  }
  if (!names.empty()) {
    findings.push_back(note("gate/tests-added", "added: " + join_first(shown, max_names_shown)));
  }
  return names;
}

}  // namespace

Record TestData::record() const {
  Record all{{"hardware", hardware}, {"gpu", gpu}};
  if (!cases) {
    return all;
  }
  for (const TestStatus status : reported_order) {
    all[std::string(name_of(status))] = static_cast<int64_t>(count_tests(*cases, status));
  }
  Records tests;
  for (const TestCase& test : *cases) {
    tests.push_back({{"name", test.name},
                     {"status", std::string(name_of(test.status))},
                     {"message", test.message},
                     {"milliseconds", int64_t{test.milliseconds}}});
  }
  if (!tests.empty()) {
    all["tests"] = std::move(tests);
  }
  all["added_tests"] = added;
  return all;
}

void report_tests(const Gate& gate, const std::optional<TestCases>& cases, const Lazy<TestNames>& added,
                  const Machine& machine, Result& result) {
  if (result.findings.empty() && ran_no_test(cases)) {
    if (cases->empty() && gate.settings.require_tests) {
      result.findings = {blocker("gate/no-tests", "nothing shows that a test ran",
                                 "run the tests with pytest, GoogleTest or CTest, or print a line `PASS "
                                 "NAME` for each that passes")};
    } else if (cases->empty()) {
      result.findings = {blocker("gate/no-tests", "the command found no test to run",
                                 "correct the command or its filter, so that it finds the tests")};
    } else if (gate.skips_if_missing()) {
      result.status = Status::skipped;
    } else {
      result.findings = {
          blocker("gate/all-skipped", "every test was skipped",
                  "run it on a machine that has what they need, or give the gate `if-missing: skip`")};
    }
  }
  const Strings gpus = machine.gpu_models(gate);
  TestData data{machine.hardware(gate), join(gpus, ", "), cases};
  Strings parts;
  if (cases) {
    for (const TestStatus status : reported_order) {
      if (const size_t count = count_tests(*cases, status); count > 0) {
        parts.push_back(concat(pluralize(count, "test"), ' ', name_of(status)));
      }
    }
    report_failed_and_skipped(*cases, result.findings);
    data.added = report_added(*cases, *added, gate, result.findings);
  } else {
    parts.emplace_back("it left no test report, so only its exit code is known");
  }
  parts.push_back(parts.empty()  ? "no test ran"
                  : gpus.empty() ? "without a GPU"
                                 : "on " + join(gpus, " and "));
  result.summary =
      join(parts, ", ") + (gate.sanitizers.empty() ? "" : ", under " + join(gate.sanitizers, " and "));
  result.data = RuleData(std::move(data));
}

}  // namespace gatehouse
