#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace gatehouse {

struct TestCase {
  enum class Outcome { passed, skipped, failed };

  std::string name;
  Outcome outcome = Outcome::passed;
  /// Why it failed or was skipped.
  std::string message{};
};
using TestCases = std::vector<TestCase>;

/// The tests in a JUnit XML report; nothing if the text is no such report. Throws Blocked, naming `source`,
/// for a report that breaks off.
std::optional<TestCases> parse_junit(std::string_view xml, const std::string& source);

}  // namespace gatehouse
