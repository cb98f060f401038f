#include "engine/junit.hpp"

#include <expat.h>

#include <memory>

#include "base/error.hpp"
#include "base/text.hpp"

namespace gatehouse {
namespace {

std::string_view attribute(const XML_Char** attributes, std::string_view name) {
  for (; *attributes != nullptr; attributes += 2) {
    if (attributes[0] == name) {
      return attributes[1];
    }
  }
  return "";
}

/// pytest reports a test that ran and failed as expected as skipped.
bool is_expected_failure(const XML_Char** attributes) {
  return attribute(attributes, "type") == "pytest.xfail" &&
         !contains(attribute(attributes, "message"), "[NOTRUN]");
}

struct JunitReader {
  /// Unknown until the first element.
  std::optional<bool> is_report;
  TestCases cases;
  bool in_case = false;

  void open(std::string_view element, const XML_Char** attributes) {
    if (!is_report) {
      is_report = element == "testsuites" || element == "testsuite";
    }
    if (element == "testcase") {
      open_case(attributes);
    } else if (in_case && (element == "failure" || element == "error")) {
      mark(TestCase::Outcome::failed, attributes);
    } else if (in_case && element == "skipped" && !is_expected_failure(attributes)) {
      mark(TestCase::Outcome::skipped, attributes);
    }
  }

  void open_case(const XML_Char** attributes) {
    const std::string_view name = attribute(attributes, "name");
    const std::string_view group = attribute(attributes, "classname");
    // GoogleTest writes the same elements when it only lists its tests, as CMake has it do.
    in_case = !group.empty() || attribute(attributes, "line").empty();
    if (!in_case) {
      is_report = false;
      return;
    }
    const bool was_left_out = includes(Views{"notrun", "disabled"}, attribute(attributes, "status")) ||
                              attribute(attributes, "result") == "skipped";
    cases.push_back({group.empty() || group == name ? std::string(name) : concat(group, '.', name),
                     was_left_out ? TestCase::Outcome::skipped : TestCase::Outcome::passed});
  }

  void mark(TestCase::Outcome outcome, const XML_Char** attributes) {
    if (TestCase& last = cases.back(); last.outcome < outcome || last.message.empty()) {
      last.outcome = std::max(last.outcome, outcome);
      last.message = trim(attribute(attributes, "message"));
    }
  }
};

}  // namespace

std::optional<TestCases> parse_junit(std::string_view xml, const std::string& source) {
  JunitReader reader;
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(nullptr),
                                                                       XML_ParserFree);
  XML_SetUserData(parser.get(), &reader);
  XML_SetElementHandler(
      parser.get(),
      [](void* state, const XML_Char* element, const XML_Char** attributes) {
        static_cast<JunitReader*>(state)->open(element, attributes);
      },
      [](void* state, const XML_Char* element) {
        static_cast<JunitReader*>(state)->in_case &= std::string_view(element) != "testcase";
      });
  xml = trim(without_bom(xml));
  const bool is_whole =
      XML_Parse(parser.get(), xml.data(), static_cast<int>(xml.size()), XML_TRUE) == XML_STATUS_OK;
  if (!reader.is_report.value_or(false)) {
    return std::nullopt;
  }
  if (!is_whole) {
    throw Blocked(concat("the test report ", source, " cannot be read (",
                         XML_ErrorString(XML_GetErrorCode(parser.get())),
                         "); see whether the tests crashed while writing it"));
  }
  return std::move(reader.cases);
}

}  // namespace gatehouse
