#include "gates/tests/report_collector.hpp"

#include <set>

#include "base/error.hpp"
#include "base/shell.hpp"

namespace gatehouse {
namespace {

/// It is in the snapshot, which a launcher's machine sees too, and under .git, where no build looks.
constexpr std::string_view requested_reports = ".git/test-reports/";
constexpr std::string_view pytest_report = "pytest.xml";
constexpr size_t max_report_bytes = size_t{256} * 1024 * 1024;

/// Lists each test once. A report has more detail, but CTest's status wins, because it may expect a failure.
TestCases merged(const TestCases& by_ctest, const TestCases& reported) {
  std::map<std::string_view, TestStatus> statuses;
  for (const TestCase& test : by_ctest) {
    statuses[test.name] = test.status;
  }
  TestCases cases;
  std::set<std::string_view> seen;
  for (const TestCase& test : reported) {
    const auto status = statuses.find(test.name);
    if (status == statuses.end() || (status->second == test.status && seen.insert(test.name).second)) {
      cases.push_back(test);
    }
  }
  std::ranges::copy_if(by_ctest, std::back_inserter(cases),
                       [&seen](const TestCase& test) { return !seen.contains(test.name); });
  return cases;
}

}  // namespace

ReportCollector::ReportCollector(const Gate& gate, fs::path snapshot)
    : junit_(gate.settings.junit),
      requires_tests_(gate.settings.require_tests),
      snapshot_(std::move(snapshot)) {
  remove_tree(snapshot_ / requested_reports);
  fs::create_directories(snapshot_ / requested_reports);
  before_ = candidates();
}

std::map<std::string, std::string> ReportCollector::candidates() const {
  std::map<std::string, std::string> files;
  for (const auto& entry :
       fs::recursive_directory_iterator(snapshot_, fs::directory_options::skip_permission_denied)) {
    const std::string path = entry.path().native().substr(snapshot_.native().size() + 1);
    const bool is_candidate =
        junit_.empty() ? path.ends_with(".xml") : junit_.matches(path) || path.starts_with(requested_reports);
    if (std::error_code loop; is_candidate && entry.is_regular_file(loop)) {
      files[path] = file_identity(entry.path());
    }
  }
  return files;
}

Environment ReportCollector::request_reports(Environment environment) const {
  const std::string folder = snapshot_ / requested_reports;
  if (!environment.get("GTEST_OUTPUT")) {
    environment.set("GTEST_OUTPUT", "xml:" + folder);
  }
  // This option would replace a report that pytest's config file asks for.
  if (junit_.empty()) {
    environment.set("PYTEST_ADDOPTS", concat("--junitxml=", shell_quote(concat(folder, pytest_report)), ' ',
                                             environment.get("PYTEST_ADDOPTS").value_or("")));
  }
  return environment;
}

void ReportCollector::save_pytest_report() {
  std::error_code absent;
  fs::rename(snapshot_ / requested_reports / pytest_report,
             snapshot_ / requested_reports / concat(saved_, pytest_report), absent);
  saved_ += absent ? 0U : 1U;
}

std::optional<TestCases> ReportCollector::collect(std::string_view log) const {
  const std::optional<TestCases> by_ctest = parse_ctest_log(log);
  // The reports that this class has requested, and those that the command wrote by itself.
  struct Reports {
    size_t count = 0;
    TestCases cases;
  } requested, written;
  for (const auto& [path, identity] : candidates()) {
    if (const auto old = before_.find(path); old != before_.end() && old->second == identity) {
      continue;
    }
    Reports& reports = path.starts_with(requested_reports) ? requested : written;
    try {
      if (const auto cases =
              parse_junit(read_text_file(snapshot_ / path, max_report_bytes).value_or(""), path)) {
        reports.cases.insert(reports.cases.end(), cases->begin(), cases->end());
        reports.count += 1;
      }
    } catch (const Blocked&) {
      // Under `ctest -j`, two runs of one program can pick the same file.
      if (!by_ctest || &reports != &requested) {
        throw;
      }
    }
  }
  if (written.count == 0 && !junit_.empty()) {
    throw Blocked(
        "the command wrote no JUnit report that `junit` names; have it write one, or correct the path");
  }
  // CTest reports a pass for a test program that ran no test.
  const size_t ctest_passes = by_ctest ? count_tests(*by_ctest, TestStatus::passed) : 0;
  if (ctest_passes > 0 && requested.count >= ctest_passes &&
      count_tests(requested.cases, TestStatus::passed) == 0) {
    return requested.cases;
  }
  if (junit_.empty()) {
    append(written.cases, std::move(requested.cases));
  }
  // A script may run a test runner and then tests of its own. CTest shows failures that it expects, too.
  if (requires_tests_ && !by_ctest && requested.count + written.count > 0 &&
      count_tests(written.cases, TestStatus::failed) == 0) {
    std::ranges::copy_if(parse_plain_log(log), std::back_inserter(written.cases),
                         [](const TestCase& test) { return test.status == TestStatus::failed; });
  }
  if (!junit_.empty()) {
    return written.cases;
  }
  if (by_ctest) {
    return merged(*by_ctest, written.cases);
  }
  if (requested.count + written.count > 0) {
    return written.cases;
  }
  std::optional<TestCases> skipped = tests_if_none_ran(log);
  return skipped || !requires_tests_ ? skipped : parse_plain_log(log);
}

}  // namespace gatehouse
