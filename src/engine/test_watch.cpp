#include "engine/test_watch.hpp"

#include <set>

#include "base/error.hpp"
#include "base/pattern.hpp"

namespace gatehouse {
namespace {

/// In the snapshot, as a launcher's other machine sees that too; under .git, where no build looks.
constexpr std::string_view own_reports = ".git/test-reports/";
constexpr size_t most_report_bytes = size_t{256} * 1024 * 1024;

/// No variable makes CTest write a report, and it exits with 0 when it skipped every test or found none.
std::optional<TestCases> ctest_results(std::string_view log) {
  static const Pattern line(
      R"((?m)^ *\d+/\d+ Test +#\d+: (.+?) \.*(?:   |\*\*\*)([A-Z][^\n]*?) +[\d.]+ sec\r?$)",
      Pattern::Encoding::bytes);
  const std::string text = without_colours(log);
  // The last word counts, as --repeat runs a test again.
  std::map<std::string_view, std::string_view> verdicts;
  for (const Views& found : line.all_groups(text)) {
    verdicts[found[0]] = found[1];
  }
  TestCases cases;
  for (const auto& [name, verdict] : verdicts) {
    const bool was_left_out = verdict == "Skipped" || contains(verdict, "Disabled");
    cases.push_back({std::string(name),
                     verdict == "Passed" ? TestCase::Outcome::passed
                     : was_left_out      ? TestCase::Outcome::skipped
                                         : TestCase::Outcome::failed,
                     verdict == "Passed" || verdict == "Skipped" ? "" : std::string(verdict)});
  }
  return !cases.empty() || contains(text, "No tests were found!!!") ? std::optional(cases) : std::nullopt;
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

TestWatch::TestWatch(const Gate& gate, fs::path snapshot)
    : named_(gate.settings["junit"].texts()), snapshot_(std::move(snapshot)) {
  remove_tree(snapshot_ / own_reports);
  fs::create_directories(snapshot_ / own_reports);
  before_ = candidates();
}

std::map<std::string, std::string> TestWatch::candidates() const {
  std::map<std::string, std::string> files;
  for (const auto& entry :
       fs::recursive_directory_iterator(snapshot_, fs::directory_options::skip_permission_denied)) {
    const std::string path = entry.path().native().substr(snapshot_.native().size() + 1);
    if ((named_.empty() ? path.ends_with(".xml") : named_.matches(path)) && entry.is_regular_file()) {
      files[path] = file_identity(entry.path());
    }
  }
  return files;
}

Environment TestWatch::asking_for_reports(Environment environment) const {
  if (!named_.empty()) {
    return environment;
  }
  const std::string folder = snapshot_ / own_reports;
  if (!environment.get("GTEST_OUTPUT")) {
    environment.set("GTEST_OUTPUT", "xml:" + folder);
  }
  return environment.set("PYTEST_ADDOPTS", concat("--junitxml=", shell_quote(folder + "pytest.xml"), ' ',
                                                  environment.get("PYTEST_ADDOPTS").value_or("")));
}

std::optional<TestCases> TestWatch::collect(std::string_view log) const {
  const std::optional<TestCases> by_ctest = named_.empty() ? ctest_results(log) : std::nullopt;
  TestCases reported;
  size_t reports = 0;
  size_t inner_reports = 0;
  for (const auto& [path, identity] : candidates()) {
    if (const auto old = before_.find(path); old != before_.end() && old->second == identity) {
      continue;
    }
    try {
      if (const auto cases = parse_junit(read_file(snapshot_ / path, most_report_bytes).value_or(""), path)) {
        reported.insert(reported.end(), cases->begin(), cases->end());
        reports += 1;
        inner_reports += path.starts_with(own_reports) && !cases->empty() ? 1U : 0U;
      }
    } catch (const Blocked&) {
      // Under `ctest -j`, two runs of one GoogleTest program can pick the same file.
      if (!by_ctest || !path.starts_with(own_reports)) {
        throw;
      }
    }
  }
  if (reports == 0 && !named_.empty()) {
    throw Blocked(
        "the command wrote no JUnit report that `junit` names; have it write one, or correct the path");
  }
  if (!by_ctest) {
    return reports > 0 ? std::optional(reported) : std::nullopt;
  }
  // To CTest, a whole test program that skipped everything has passed.
  const auto passes = std::ranges::count(*by_ctest, TestCase::Outcome::passed, &TestCase::outcome);
  const bool only_wraps = passes > 0 && inner_reports >= static_cast<size_t>(passes) &&
                          std::ranges::count(reported, TestCase::Outcome::passed, &TestCase::outcome) == 0;
  return only_wraps ? reported : merged(*by_ctest, reported);
}

}  // namespace gatehouse
