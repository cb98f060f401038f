#include "gates/tests/report_collector.hpp"

#include <set>

#include "base/error.hpp"
#include "base/shell.hpp"
#include "gates/tests/test_log.hpp"

namespace gatehouse {
namespace {

/// In the snapshot, as a launcher's other machine sees that too; under .git, where no build looks.
constexpr std::string_view own_reports = ".git/test-reports/";
constexpr std::string_view pytest_report = "pytest.xml";
constexpr size_t max_report_bytes = size_t{256} * 1024 * 1024;

size_t passes_in(const TestCases& cases) {
  return static_cast<size_t>(std::ranges::count(cases, TestCase::Outcome::passed, &TestCase::outcome));
}

/// Each test once. A report knows more than CTest's line, but CTest may expect a failure.
TestCases merged(const TestCases& by_ctest, const TestCases& reported) {
  std::map<std::string_view, TestCase::Outcome> verdicts;
  for (const TestCase& test : by_ctest) {
    verdicts[test.name] = test.outcome;
  }
  TestCases cases;
  std::set<std::string_view> seen;
  for (const TestCase& test : reported) {
    const auto verdict = verdicts.find(test.name);
    if (verdict == verdicts.end() || (verdict->second == test.outcome && seen.insert(test.name).second)) {
      cases.push_back(test);
    }
  }
  std::ranges::copy_if(by_ctest, std::back_inserter(cases),
                       [&seen](const TestCase& test) { return !seen.contains(test.name); });
  return cases;
}

}  // namespace

ReportCollector::ReportCollector(const Gate& gate, fs::path snapshot)
    : named_(gate.settings.junit), snapshot_(std::move(snapshot)) {
  remove_tree(snapshot_ / own_reports);
  fs::create_directories(snapshot_ / own_reports);
  before_ = candidates();
}

std::map<std::string, std::string> ReportCollector::candidates() const {
  std::map<std::string, std::string> files;
  for (const auto& entry :
       fs::recursive_directory_iterator(snapshot_, fs::directory_options::skip_permission_denied)) {
    const std::string path = entry.path().native().substr(snapshot_.native().size() + 1);
    const bool is_candidate =
        named_.empty() ? path.ends_with(".xml") : named_.matches(path) || path.starts_with(own_reports);
    if (std::error_code loop; is_candidate && entry.is_regular_file(loop)) {
      files[path] = file_identity(entry.path());
    }
  }
  return files;
}

Environment ReportCollector::asking_for_reports(Environment environment) const {
  const std::string folder = snapshot_ / own_reports;
  if (!environment.get("GTEST_OUTPUT")) {
    environment.set("GTEST_OUTPUT", "xml:" + folder);
  }
  // This would take the place of a report that pytest's config file asks for.
  if (named_.empty()) {
    environment.set("PYTEST_ADDOPTS", concat("--junitxml=", shell_quote(concat(folder, pytest_report)), ' ',
                                             environment.get("PYTEST_ADDOPTS").value_or("")));
  }
  return environment;
}

void ReportCollector::set_report_aside() {
  std::error_code absent;
  fs::rename(snapshot_ / own_reports / pytest_report,
             snapshot_ / own_reports / concat(set_aside_, pytest_report), absent);
  set_aside_ += absent ? 0U : 1U;
}

std::optional<TestCases> ReportCollector::collect(std::string_view log) const {
  const std::optional<TestCases> by_ctest = ctest_results(log);
  // The reports that this class has asked for, and those that the command wrote of its own accord.
  struct Reports {
    size_t count = 0;
    TestCases cases;
  } asked, written;
  for (const auto& [path, identity] : candidates()) {
    if (const auto old = before_.find(path); old != before_.end() && old->second == identity) {
      continue;
    }
    Reports& reports = path.starts_with(own_reports) ? asked : written;
    try {
      if (const auto cases = parse_junit(read_file(snapshot_ / path, max_report_bytes).value_or(""), path)) {
        reports.cases.insert(reports.cases.end(), cases->begin(), cases->end());
        reports.count += 1;
      }
    } catch (const Blocked&) {
      // Under `ctest -j`, two runs of one program can pick the same file.
      if (!by_ctest || &reports != &asked) {
        throw;
      }
    }
  }
  if (written.count == 0 && !named_.empty()) {
    throw Blocked(
        "the command wrote no JUnit report that `junit` names; have it write one, or correct the path");
  }
  // To CTest, a whole test program that ran nothing has passed.
  if (by_ctest && passes_in(*by_ctest) > 0 && asked.count >= passes_in(*by_ctest) &&
      passes_in(asked.cases) == 0) {
    return asked.cases;
  }
  if (!named_.empty()) {
    return written.cases;
  }
  std::ranges::move(asked.cases, std::back_inserter(written.cases));
  if (by_ctest) {
    return merged(*by_ctest, written.cases);
  }
  return asked.count + written.count > 0 ? std::optional(written.cases) : tests_if_none_ran(log);
}

}  // namespace gatehouse
