#include "gates/tests/junit.hpp"

#include <expat.h>

#include <charconv>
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
  /// Set within a failure.
  std::optional<std::string> failure_text;

  void open(std::string_view element, const XML_Char** attributes) {
    if (!is_report) {
      is_report = element == "testsuites" || element == "testsuite";
    }
    if (element == "testcase") {
      open_case(attributes);
    } else if (in_case && (element == "failure" || element == "error")) {
      mark(TestCase::Outcome::failed, attributes);
      failure_text = "";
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
    cases.back().milliseconds = milliseconds_of(attribute(attributes, "time"));
  }

  void close(std::string_view element) {
    if (const auto text = std::exchange(failure_text, std::nullopt)) {
      const std::string_view lines = trim(*text);
      cases.back().ending = lines.substr(lines.rfind('\n') + 1);
    }
    in_case &= element != "testcase";
  }

  void mark(TestCase::Outcome outcome, const XML_Char** attributes) {
    if (TestCase& last = cases.back(); last.outcome < outcome || last.message.empty()) {
      last.outcome = std::max(last.outcome, outcome);
      last.message = trim(attribute(attributes, "message"));
    }
  }
};

}  // namespace

uint32_t milliseconds_of(std::string_view seconds) {
  // Maven groups the thousands.
  const std::string text = replace_all(trim(seconds), ",", contains(seconds, ".") ? "" : ".");
  double value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value > 0 ? static_cast<uint32_t>(std::min(value * 1000 + 0.5, 4e9)) : 0;
}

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
      [](void* state, const XML_Char* element) { static_cast<JunitReader*>(state)->close(element); });
  XML_SetCharacterDataHandler(parser.get(), [](void* state, const XML_Char* text, int size) {
    if (auto& failure = static_cast<JunitReader*>(state)->failure_text) {
      failure->append(text, static_cast<size_t>(size));
    }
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
