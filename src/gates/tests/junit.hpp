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
  uint32_t milliseconds = 0;
  /// The last line of a failure's text, where pytest names the file that raised it.
  std::string ending{};

  static auto members(auto& self) {
    return std::tie(self.name, self.outcome, self.message, self.milliseconds);
  }
};
using TestCases = std::vector<TestCase>;

/// 0 for a text that is no number.
uint32_t milliseconds_of(std::string_view seconds);

/// The tests in a JUnit XML report; nothing if the text is no such report. Throws Blocked, naming `source`,
/// for a report that breaks off.
std::optional<TestCases> parse_junit(std::string_view xml, const std::string& source);

}  // namespace gatehouse
