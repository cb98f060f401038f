#pragma once

#include <map>

#include "gates/tests/junit.hpp"
#include "policy/gate.hpp"

namespace gatehouse {

/// Finds out which tests a gate's command ran. Made just before the command starts.
class ReportCollector {
 public:
  ReportCollector(const Gate& gate, fs::path snapshot);

  /// Has GoogleTest and pytest write their reports where this will look.
  Environment asking_for_reports(Environment environment) const;
  /// To be called often while the command runs: each run of pytest would overwrite the report of the last.
  void set_report_aside();
  /// From the JUnit reports that were written meanwhile and from what CTest or unittest wrote to `log`.
  /// Nothing if the command left no account of its tests. Throws Blocked for a report that is missing or
  /// damaged.
  std::optional<TestCases> collect(std::string_view log) const;

 private:
  /// The identity of each file of the snapshot that could be a report, by its path from there.
  std::map<std::string, std::string> candidates() const;

  Globs named_;
  size_t set_aside_ = 0;
  fs::path snapshot_;
  std::map<std::string, std::string> before_;
};

}  // namespace gatehouse
