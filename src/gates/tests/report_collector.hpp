#pragma once

#include "base/environment.hpp"
#include "gates/tests/test_cases.hpp"
#include "policy/gate.hpp"

namespace gatehouse {

/// Finds out which tests a gate's command ran. Create it just before the command starts.
class ReportCollector {
 public:
  ReportCollector(const Gate& gate, fs::path snapshot);

  /// Sets the variables that make GoogleTest and pytest write reports.
  Environment request_reports(Environment environment) const;
  /// Call this often while the command runs, because each run of pytest overwrites the previous report.
  void save_pytest_report();
  /// Reads the new JUnit reports and the command's output. Returns nothing if neither tells of any tests.
  /// Throws Blocked for a report that is missing or damaged.
  std::optional<TestCases> collect(std::string_view log) const;

 private:
  /// The identity of each file of the snapshot that could be a report, by its relative path.
  std::map<std::string, std::string> candidates() const;

  Globs junit_;
  bool requires_tests_;
  size_t saved_ = 0;
  fs::path snapshot_;
  std::map<std::string, std::string> before_;
};

}  // namespace gatehouse
