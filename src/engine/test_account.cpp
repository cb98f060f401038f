#include "engine/test_account.hpp"

#include <array>

#include "engine/fields.hpp"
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
  FieldWriter fields;
  fields.add(gpus).add(cases ? 1U : 0U);
  for (const TestCase& test : cases.value_or(TestCases{})) {
    fields.add(test.name).add(static_cast<size_t>(test.outcome)).add(test.message).add(test.milliseconds);
  }
  return fields.text();
}

TestAccount TestAccount::from_stored(std::string_view text) {
  FieldReader fields(text);
  TestAccount account{.cases = std::nullopt, .gpus = fields.text()};
  if (fields.number() == 1) {
    for (account.cases.emplace(); !fields.at_end();) {
      account.cases->push_back(
          {fields.text(), static_cast<Outcome>(fields.number()), fields.text(), fields.number()});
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
