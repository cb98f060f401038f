#pragma once

#include "engine/rule.hpp"
#include "gates/command.hpp"
#include "policy/gate.hpp"

namespace gatehouse {

/// What a benchmark gate's command wrote, round by round.
struct Measurements {
  Strings reference;
  Strings candidate;

  static auto members(auto& self) { return std::tie(self.reference, self.candidate); }

  /// Adds the table and the findings.
  void report(const Gate& gate, const std::string& hardware, Result& result) const;
};

struct BenchmarkRun {
  /// Its status is not yet settled.
  Result result;
  /// Nothing if the result says why.
  std::optional<Measurements> measurements{};
};

/// Runs the job and, in turn, the same gate on the base if it measures that.
BenchmarkRun run_benchmark(const GateJob& head, const Change& change, const Policy& policy);

}  // namespace gatehouse
