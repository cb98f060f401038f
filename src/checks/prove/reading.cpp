#include "checks/prove/reading.hpp"

#include <set>

#include "base/pattern.hpp"
#include "gates/tests/test_names.hpp"

namespace gatehouse::prove {
namespace {

/// The tests that GoogleTest or CTest has announced, and given no verdict.
std::set<std::string_view> begun_and_not_ended(std::string_view log) {
  static const Pattern begun(R"((?m)(?:\[ RUN      \] |^ +Start +\d+: )([^\r\n]+))",
                             Pattern::Encoding::bytes);
  static const Pattern ended(
      R"((?m)\[ +(?:OK|FAILED|SKIPPED) +\] ([^\s,]+)|Test +#\d+: (.+?) \.*(?:   |\*\*\*)[A-Z])",
      Pattern::Encoding::bytes);
  std::set<std::string_view> names;
  for (const Views& found : begun.all_groups(log)) {
    names.insert(found[0]);
  }
  for (const Views& found : ended.all_groups(log)) {
    names.erase(found[0].empty() ? found[1] : found[0]);
  }
  return names;
}

/// The tests on the stack that Python's fault handler has printed last.
TestNames on_python_stack(std::string_view log) {
  static const Pattern frame(R"re((?m)^  File "([^"\n]+)", line \d+ in (test\w*))re",
                             Pattern::Encoding::bytes);
  const size_t dump = log.rfind("(most recent call first):");
  std::vector<TestDefinition> tests;
  for (const Views& found : frame.all_groups(log.substr(std::min(dump, log.size())))) {
    tests.push_back({"", std::string(found[1]), fs::path(found[0]).stem()});
  }
  return TestNames(tests);
}

/// Whether Python has missed a name or a parameter. A built-in value that lacks an attribute is a wrong
/// result.
bool tells_of_absent_name(std::string_view text) {
  static const Pattern absent(
      R"(\b(?:ImportError|ModuleNotFoundError|NameError)\b|AttributeError: .*(?:has no|does not have the) attribute|)"
      R"(TypeError: .*(?:unexpected keyword argument|takes .*positional argument))",
      Pattern::Encoding::bytes);
  static const Pattern built_in(
      R"('(?:NoneType|bool|int|float|str|bytes|tuple|list|dict|set|generator)' object has no)",
      Pattern::Encoding::bytes);
  return absent.occurs_in(text) && !built_in.occurs_in(text);
}

}  // namespace

bool shows_build_failure(const TestRun& run) {
  static const Pattern sign(
      R"((?m)^\S[^\n]*?(?::\d+|\(\d+\)): (?:fatal )?error\b|undefined (?:reference to|symbol)|ld returned \d|^CMake Error|No rule to make target|)"
      R"(^(?:\S+: )(?:fatal )?error: [^\n]*(?:[Nn]o such file|missing and no known rule)|^(?:E +)?(?:ImportError|ModuleNotFoundError|SyntaxError)\b|ERROR collecting|^error\[E\d+\]|\[build failed\])",
      Pattern::Encoding::bytes);
  return run.failure &&
         (run.failed_to_build || sign.occurs_in(run.log) || (!run.tests && tells_of_absent_name(run.log)));
}

bool never_began(const TestCase& test, const Strings& test_paths) {
  if (test.message == "Not Run" || test.message == "collection failure" ||
      test.name.ends_with("_NOT_BUILT")) {
    return true;
  }
  // The same error within the source may be the very bug.
  const bool is_raised_by_test = std::ranges::any_of(test_paths, [&test](const std::string& path) {
    return contains(test.ending, concat(file_name_of(path), ':'));
  });
  const bool is_raised_by_mock =
      contains(test.ending, "mock.py:") || contains(test.ending, "monkeypatch.py:");
  return (is_raised_by_test || is_raised_by_mock) && tells_of_absent_name(test.message);
}

Strings cut_short(const TestRun& run, const Strings& names) {
  Strings found;
  if (!run.failure || run.failed_to_build) {
    return found;
  }
  const auto open = begun_and_not_ended(run.log);
  // pytest also prints the stack of a slow test that goes on to pass, but then it writes its report.
  const TestNames stacked = run.tests ? TestNames() : on_python_stack(run.log);
  std::ranges::copy_if(names, std::back_inserter(found),
                       [&](const std::string& name) { return open.contains(name) || stacked.define(name); });
  return found;
}

}  // namespace gatehouse::prove
