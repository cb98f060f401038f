#pragma once

// Matches the tests in a report with the source files that define them. Reports do not say which tests are
// new.

#include "model/change.hpp"

namespace gatehouse {

struct TestDefinition {
  /// Its suite or class; empty if it has none.
  std::string group;
  std::string name;
  /// For Python, where two files may use one name.
  std::string module{};
};

/// Finds the tests of GoogleTest, Catch2, doctest, CTest, pytest, unittest, Go, Rust, JUnit and Jest.
std::vector<TestDefinition> tests_defined_in(std::string_view path, std::string_view text);

class TestNames {
 public:
  TestNames() = default;
  explicit TestNames(const std::vector<TestDefinition>& definitions);

  /// The name in a report may have parameters, types and the prefix of an instantiation.
  bool matches(std::string_view reported) const;

 private:
  std::multimap<std::string, TestDefinition, std::less<>> by_identifier_;
  /// Names that are free text.
  Strings phrases_;
};

/// The tests that these changes add. A test that moves to another file is not new.
TestNames tests_added_by(const git::Repository& repository, const std::vector<git::FilePair>& files);
/// The same since the start of the change's branch. Empty if that is not known.
TestNames tests_added_by(const Change& change);

}  // namespace gatehouse
