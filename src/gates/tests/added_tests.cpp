#include "gates/tests/added_tests.hpp"

#include <set>

#include "bench/units.hpp"
#include "engine/base.hpp"

namespace gatehouse {
namespace {

constexpr size_t max_added_names = 10;

using TestIdentities = std::multiset<std::pair<std::string, std::string>>;

bool take_one(TestIdentities& identities, const TestDefinition& test) {
  return !identities.extract({test.group, test.name}).empty();
}

std::string budget_of(const Gate& gate) {
  return gate.settings.test_budget.empty() ? "5s" : gate.settings.test_budget;
}

std::optional<uint64_t> budget_milliseconds(const Gate& gate) {
  const std::string text = budget_of(gate);
  // A sanitizer slows a test many times over.
  if (text == "off" || !gate.sanitizers.empty()) {
    return std::nullopt;
  }
  return std::stoull(text) * (text.ends_with("ms") ? 1U : contains(text, "m") ? 60'000U : 1000U);
}

std::string in_seconds(uint64_t milliseconds) {
  return bench::with_decimals(static_cast<double>(milliseconds) / 1000, 2) + " s";
}

}  // namespace

TestNames tests_added_by(const git::Repository& repository, const std::vector<git::FilePair>& files) {
  std::vector<const git::Entry*> sides;
  git::Oids objects;
  for (const git::FilePair& file : files) {
    for (const git::Entry* side : {&file.before, &file.after}) {
      if (side->is_file()) {
        sides.push_back(side);
        objects.push_back(side->oid);
      }
    }
  }
  std::map<const git::Entry*, std::vector<TestDefinition>> defined;
  repository.read_texts(objects, [&](size_t i, std::string_view text) {
    defined[sides[i]] = tests_defined_in(sides[i]->path, text);
  });
  std::vector<TestDefinition> added;
  TestIdentities removed;
  for (const git::FilePair& file : files) {
    TestIdentities old;
    for (const TestDefinition& test : defined[&file.before]) {
      old.emplace(test.group, test.name);
    }
    std::ranges::copy_if(defined[&file.after], std::back_inserter(added),
                         [&old](const TestDefinition& test) { return !take_one(old, test); });
    removed.merge(old);
  }
  std::erase_if(added, [&removed](const TestDefinition& test) { return take_one(removed, test); });
  return TestNames(added);
}

TestNames tests_added_by(const Change& change) {
  const auto start = base_for(change, BaseFor::tests);
  return start ? tests_added_by(*change.repository, file_pairs(*change.repository, *start, change.head))
               : TestNames();
}

Strings report_added_tests(const TestCases& cases, const TestNames& added, const Gate& gate, Result& result) {
  const auto budget = budget_milliseconds(gate);
  Strings names;
  Strings shown;
  for (const TestCase& test : cases) {
    if (!added.define(test.name)) {
      continue;
    }
    names.push_back(test.name);
    shown.push_back(
        concat(test.name, " (",
               test.outcome == TestCase::Outcome::skipped ? "not run" : in_seconds(test.milliseconds), ')'));
    if (budget && test.milliseconds > *budget) {
      result.findings.push_back(
          {.code = "gate/slow-test",
           .message = concat("the new test ", test.name, " took ", in_seconds(test.milliseconds),
                             ", over its budget of ", budget_of(gate)),
           .hint = "give it a smaller input, or move it to a gate with a larger `test-budget`"});
    }
  }
  if (!names.empty()) {
    result.findings.push_back(note("gate/tests-added", "added: " + join_first(shown, max_added_names)));
  }
  return names;
}

}  // namespace gatehouse
