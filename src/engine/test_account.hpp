#pragma once

#include "engine/junit.hpp"
#include "engine/result.hpp"

namespace gatehouse {

/// What a gate's tests did, and on what.
struct TestAccount {
  /// Nothing if only the command's exit code is known.
  std::optional<TestCases> cases;
  /// As Machine::gpus gives them.
  std::string gpus;

  /// For the cache, so that a remembered pass still says what ran.
  std::string stored() const;
  static TestAccount from_stored(std::string_view text);

  /// Adds the figures, and a finding for each test that failed or did not run.
  void report(const Gate& gate, Result& result) const;
  /// Why a run without a failure is still no pass.
  std::optional<Finding> nothing_ran() const;
};

}  // namespace gatehouse
