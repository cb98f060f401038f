#pragma once

#include "engine/gate_run.hpp"

namespace gatehouse {

/// What a benchmark gate's command wrote, round by round.
struct Measurements {
  Strings reference;
  Strings candidate;

  /// For the cache, so that a remembered pass still shows its table.
  std::string stored() const;
  static Measurements from_stored(std::string_view text);

  /// Adds the table and the findings.
  void report(const Gate& gate, const std::string& hardware, Result& result) const;
};

struct BenchmarkRun {
  /// Its status is not yet settled.
  Result result;
  /// Nothing if the result says why.
  std::optional<Measurements> measurements{};
};

/// Runs the gate in `head`, which holds what it needs, and in turn on the change's start if it measures that.
BenchmarkRun run_benchmark(const Gate& gate, const Snapshot& head, const fs::path& log, const Change& change,
                           const Policy& policy, const Context& context);

}  // namespace gatehouse
