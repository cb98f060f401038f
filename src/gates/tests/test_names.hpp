#pragma once

// Ties the tests of a report to the files that define them. No report says which tests are new, and only
// some say where a test is.

#include <map>

#include "base/text.hpp"

namespace gatehouse {

struct TestDefinition {
  /// Its suite or class; empty if it has none.
  std::string group;
  std::string name;
  /// For Python, where two files may use one name.
  std::string module{};
};

/// Those of GoogleTest, Catch2, doctest, CTest, pytest, unittest, Go, Rust, JUnit and Jest.
std::vector<TestDefinition> tests_defined_in(std::string_view path, std::string_view text);

class TestNames {
 public:
  TestNames() = default;
  explicit TestNames(const std::vector<TestDefinition>& definitions);

  /// `reported` may have parameters, types and the prefix of an instantiation.
  bool define(std::string_view reported) const;

 private:
  std::multimap<std::string, TestDefinition, std::less<>> by_identifier_;
  /// Names that are free text.
  Strings phrases_;
};

}  // namespace gatehouse
