#include "engine/test_account.hpp"

#include <array>

#include "engine/machine.hpp"

namespace gatehouse {
namespace {

using Outcome = TestCase::Outcome;

constexpr std::array<std::string_view, 3> outcome_names{"passed", "skipped", "failed"};
constexpr size_t most_names_shown = 10;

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
                                          first_of(names, most_names_shown))));
  }
}

}  // namespace

std::string TestAccount::stored() const {
  std::string text = concat(gpus, '\0', cases ? "reported" : "unknown", '\0');
  for (const TestCase& test : cases.value_or(TestCases{})) {
    text += concat(static_cast<int>(test.outcome), '\0', test.name, '\0', test.message, '\0',
                   test.milliseconds, '\0');
  }
  return text;
}

TestAccount TestAccount::from_stored(std::string_view text) {
  const Views fields = split(text, '\0');
  TestAccount account{.cases = std::nullopt, .gpus = std::string(fields.at(0))};
  if (fields.at(1) == "reported") {
    account.cases.emplace();
    for (size_t i = 2; i + 3 < fields.size(); i += 4) {
      account.cases->push_back({std::string(fields[i + 1]),
                                static_cast<Outcome>(parse_number(fields[i]).value()),
                                std::string(fields[i + 2]), parse_number(fields[i + 3]).value()});
    }
  }
  return account;
}

void TestAccount::report(const Gate& gate, Result& result) const {
  const Strings models = gpu_models(gpus);
  result.data["hardware"] = hardware_of(gate, gpus);
  result.data["gpu"] = join(models, ", ");
  Strings counts;
  if (cases) {
    for (const Outcome outcome : {Outcome::failed, Outcome::passed, Outcome::skipped}) {
      const int64_t count = count_of(*cases, outcome);
      result.data[std::string(outcome_name(outcome))] = count;
      if (count > 0) {
        counts.push_back(concat(counted(static_cast<size_t>(count), "test"), ' ', outcome_name(outcome)));
      }
    }
    for (const TestCase& test : *cases) {
      result.lists["tests"].push_back({{"name", test.name},
                                       {"status", std::string(outcome_name(test.outcome))},
                                       {"message", test.message},
                                       {"milliseconds", int64_t{test.milliseconds}}});
      if (test.outcome == Outcome::failed) {
        result.findings.push_back(
            {.code = "gate/test-failed", .message = test.name + " failed", .detail = test.message});
      }
    }
    note_skipped(*cases, result.findings);
  }
  result.summary = concat(!cases           ? "it left no test report, so only its exit code is known"
                          : counts.empty() ? "no test ran"
                                           : join(counts, ", "),
                          cases && cases->empty() ? ""
                          : models.empty()        ? ", without a GPU"
                                                  : concat(", on ", join(models, " and ")),
                          gate.sanitizers.empty() ? "" : concat(", under ", join(gate.sanitizers, " and ")));
}

std::optional<Finding> TestAccount::nothing_ran() const {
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
