#pragma once

#include "base/lazy.hpp"
#include "gates/tests/junit.hpp"
#include "gates/tests/test_names.hpp"
#include "model/result.hpp"
#include "policy/gate.hpp"

namespace gatehouse {

/// The figures of a gate that runs tests.
struct TestData {
  std::string hardware;
  /// The models, with commas between.
  std::string gpu;
  /// Nothing if only the exit code is known.
  std::optional<TestCases> cases;
  /// The names of those that the change adds.
  Strings added{};

  Record record() const;
};

/// What a gate's tests did, and on what.
struct TestResults {
  /// Nothing if only the command's exit code is known.
  std::optional<TestCases> cases;
  /// As Machine::gpus gives them.
  std::string gpus;

  static auto members(auto& self) { return std::tie(self.cases, self.gpus); }

  /// Adds the figures, and a finding for each test that failed, did not run, or is among `added` and too
  /// slow.
  void report(const Gate& gate, const Lazy<TestNames>& added, Result& result) const;
  /// Why a run without a failure is still no pass.
  std::optional<Finding> nothing_ran() const;
};

}  // namespace gatehouse
