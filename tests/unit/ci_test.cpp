// What `gatehouse ci` and `gatehouse review` decide without git or GitHub. docs/ci.md and docs/review.md give
// the expected values.

#include <gmock/gmock.h>

#include "ci/policy_changes.hpp"
#include "ci/waivers.hpp"
#include "github/owners.hpp"
#include "review/bundle.hpp"

namespace gatehouse {
namespace {

Policy ci_policy(std::string_view keys) {
  return parse_policy(concat("version: 1\n", keys), std::string(policy_file_name), {});
}

TEST(PolicyChanges, OnlyALowerLevelInCiCountsAsWeakening) {
  const std::string gate = "gates: {unit: make}";
  // Before, after, and the start of "<code>: <message>".
  const std::vector<std::array<std::string, 3>> cases{
      {"", "# A comment", "none"},
      {"rules: {format: warn, size: {limit: 9}}", "rules: {size: {limit: 9}, format: warn}", "none"},
      {"", "rules: {format: off}", "policy/weakened: format is switched off;"},
      {"", "rules: {format: warn}", "policy/weakened: format only warns;"},
      {"rules: {format: warn}", "rules: {format: off}", "policy/weakened: format is switched off;"},
      {"rules: {signoff: {}}", "", "policy/weakened: signoff is switched off;"},
      {"", "rules: {format: off, attribution: warn, signoff: {}}",
       "policy/weakened: attribution only warns, format is switched off;"},
      {gate, "", "policy/weakened: gate:unit is switched off;"},
      {gate, "gates: {unit: {run: make, level: warn}}", "policy/weakened: gate:unit only warns;"},
      {gate, "gates: {unit: {run: make, when: push}}", "policy/weakened: gate:unit is switched off;"},
      {gate, "gates: {renamed: make}", "policy/weakened: gate:unit is switched off;"},
      {"gates: {unit: {run: make, when: push}}", "", "policy/changed"},
      {gate, "gates: {unit: 'true'}", "policy/changed"},
      {"", gate, "policy/changed"},
      {"rules: {format: warn}", "", "policy/changed"},
      {"", "rules: {size: {limit: 9000}}", "policy/changed"},
      {"", "rules: {format: {exclude: ['*']}}", "policy/changed"},
  };
  for (const auto& [before, after, expected] : cases) {
    const auto finding = ci::compare_policies(ci_policy(before), ci_policy(after));
    EXPECT_THAT(finding ? concat(finding->code, ": ", finding->message) : "none",
                testing::StartsWith(expected))
        << before << " -> " << after;
    if (finding) {
      EXPECT_EQ(finding->level, expected == "policy/changed" ? Level::note : Level::warn) << after;
    }
  }
}

TEST(PolicyChanges, TheDetailListsEachKey) {
  const auto finding = ci::compare_policies(ci_policy("trunk: main"),
                                            ci_policy("rules: {size: {limit: 900, exclude: [a, b]}}"));
  EXPECT_THAT(split(finding.value().detail, '\n'),
              testing::UnorderedElementsAre("trunk: main -> (unset)", "rules.size.limit: 500 -> 900",
                                            "rules.size.exclude: (unset) -> [a, b]"));
}

TEST(NewWaivers, AreListedByLine) {
  struct Case {
    std::string policy;
    std::string path;
    Strings old_versions;
    std::string text;
    /// Line 0 stands for the whole file.
    std::vector<size_t> lines;
  };
  const std::string gate = "gates: {unit: make}";
  const std::string waiver = "x = 1  # gatehouse: allow no-debug: a reason\n";
  const std::vector<Case> cases{
      {"", "a.py", {}, "y = 2\n" + waiver, {2}},
      {"", "a.py", {waiver}, "y = 2\n" + waiver, {}},
      {"", "a.py", {waiver}, "if y:\n    " + waiver, {}},
      {"", "a.py", {waiver}, waiver + waiver, {2}},
      {"", "a.py", {"", waiver}, waiver, {}},
      {"", "a.py", {}, "x = 'gatehouse: allow no-debug: in a string'\n", {}},
      {"", "a.cpp", {}, "// clang-format off\nint  a;\n// clang-format on\n", {1}},
      {"rules: {format: off}", "a.cpp", {}, "// clang-format off\n", {}},
      {"", "a.cpp", {"// clang-format off\n// clang-format on\n"}, "// clang-format off\n", {0}},
      {"", "a.py", {}, "import os  # noqa\n", {}},
      {gate, "a.py", {}, "import os  # noqa\nx = y  # type: ignore\n", {1, 2}},
      {gate, "a.cpp", {}, "int a;  // NOLINT\r\nint NOLINTER;\r\n", {1}},
      {"", "a.py", {}, "# @generated\nx = 1\n", {1}},
      {"", "a.py", {"# @generated\n"}, "# @generated\nx = 1\n", {}},
      {"rules: {size: off}", "a.py", {}, "# @generated\n", {}},
      {"", "a.png", {}, concat('\0', waiver), {}},
  };
  for (const Case& one : cases) {
    std::vector<size_t> lines;
    for (const Finding& finding : ci::WaiverFinder(ci_policy(one.policy))
                                      .find_new(one.path, one.text, Lazy<Strings>::of(one.old_versions))) {
      EXPECT_EQ(finding.code, "policy/waiver");
      lines.push_back(finding.line);
    }
    EXPECT_EQ(lines, one.lines) << one.policy << '\n' << one.text;
  }
}

TEST(NewWaivers, ASourceFileWithANulByteGetsAWarning) {
  const auto findings = ci::WaiverFinder(ci_policy("")).find_new("a.cpp", concat("// ", '\0'), {});
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].code, "policy/not-read");
  EXPECT_EQ(findings[0].level, Level::warn);
}

// The file is the example in GitHub's documentation, shortened. third_party_formats_test.cpp has the
// patterns.
TEST(CodeOwners, TheLastMatchingLineWins) {
  const github::CodeOwners owners(R"(
*       @global-owner1 @global-owner2
*.js    @js-owner #This is an inline comment.
*.go docs@example.com
*.txt @octo-org/octocats
docs/* docs@example.com
/apps/ @octocat
/apps/github
)");
  const std::vector<std::pair<std::string, Strings>> cases{
      {"README.md", {"@global-owner1", "@global-owner2"}},
      {"src/a.js", {"@js-owner"}},
      {"src/a.JS", {"@global-owner1", "@global-owner2"}},
      {"a.go", {"docs@example.com"}},
      {"docs/a.txt", {"docs@example.com"}},
      {"docs/build/a.txt", {"@octo-org/octocats"}},
      {"apps/a.js", {"@octocat"}},
      {"apps/github/a.js", {}},
  };
  for (const auto& [path, expected] : cases) {
    EXPECT_EQ(owners.of(path), expected) << path;
  }
}

TEST(PullRequestJson, BothFormsGiveTheStateAndTheFork) {
  using State = github::PullRequest::State;
  const std::string gh = R"("headRefName": "a", "baseRefName": "main", )";
  const std::string rest =
      R"("base": {"ref": "main", "repo": {"full_name": "o/r"}}, "head": {"ref": "a", "repo": )";
  const std::vector<std::tuple<std::string, State, bool>> cases{
      {gh + R"("state": "OPEN", "mergedAt": "0001-01-01T00:00:00Z")", State::open, false},
      {gh + R"("state": "MERGED", "isCrossRepository": true)", State::merged, true},
      {rest + R"({"full_name": "o/r"}}, "state": "closed", "merged_at": null)", State::closed, false},
      {rest + R"({"full_name": "x/r"}}, "state": "closed", "merged_at": "2024-01-01T00:00:00Z")",
       State::merged, true},
      {rest + "null}", State::open, true},
  };
  for (const auto& [keys, state, is_from_fork] : cases) {
    const auto pull =
        github::PullRequest::from_json(JsonValue::parse(concat(R"({"number": 1, )", keys, '}')));
    EXPECT_EQ(pull.state, state) << keys;
    EXPECT_EQ(pull.is_from_fork, is_from_fork) << keys;
  }
  for (const std::string& keys :
       {gh + R"("number": -1)", gh + R"("number": 4294967296)", gh + R"("number": 1, "title": 2)",
        gh + R"("number": 1, "state": "odd")", gh + R"("number": 1, "headRefOid": "--all")",
        std::string(R"("number": 1)")}) {
    EXPECT_THROW(github::PullRequest::from_json(JsonValue::parse(concat('{', keys, '}'))), JsonError) << keys;
  }
}

TEST(ReviewThreads, WaitUntilTheAuthorRepliesAndAreRankedByWhoWaits) {
  // The first and the last commenter, where alice is the author and dana a code owner.
  const std::vector<std::array<std::string, 3>> cases{
      {"dana", "alice", "none"},   {"erin", "Alice", "none"},      {"dana", "dana", "owner"},
      {"erin", "dana", "owner"},   {"dana", "lint[bot]", "owner"}, {"erin", "erin", "person"},
      {"alice", "erin", "person"}, {"alice", "lint[bot]", "bot"},  {"lint[bot]", "erin", "person"},
  };
  const auto by = [](const std::string& login) {
    return github::Comment{login, login.ends_with("[bot]"), "", ""};
  };
  for (const auto& [first, last, expected] : cases) {
    const auto open =
        review::awaiting_reply({{"a", 1, false, by(first), by(last)}, {"b", 1, true, by(first), by(last)}},
                               "alice", {{Strings{"@Dana"}, Strings{"a"}}});
    EXPECT_LE(open.size(), 1);
    EXPECT_EQ(open.empty() ? "none" : name_of(open.front().rank), expected) << first << ' ' << last;
  }
}

std::vector<review::Evidence> evidence_for(std::string_view head, std::string_view text) {
  return review::evidence_from_json(
      concat(R"({"version": 1, "head": )", head,
             R"(, "results": [{"rule": "format"}, {"rule": "gate:unit", "status": "pass",
      "summary": ")",
             text, R"(", "data": {"hardware": ")", text, R"(", "added_tests": [")", text, R"("]},
      "findings": [{"code": "gate/tests-skipped", "message": ")",
             text, R"("}]}]})"),
      "report.json", git::Oid("abc"));
}

TEST(ReviewEvidence, CountsOnlyForTheCommitThatItNames) {
  for (const auto& [head, status] :
       {std::pair(R"("abc")", "pass"), {R"("def")", "stale"}, {"null", "unbound"}}) {
    const auto evidence = evidence_for(head, "text");
    ASSERT_EQ(evidence.size(), 1);
    EXPECT_EQ(evidence[0].status, status);
    EXPECT_EQ(evidence[0].not_run, Strings{"text"});
  }
  for (const char* report : {"", "[]", R"({"version": 2, "results": []})", R"({"version": 1})",
                             R"({"version": 1, "results": [{"rule": "kernels"}]})"}) {
    EXPECT_THROW(review::evidence_from_json(report, "report.json", {}), UsageError) << report;
  }
}

TEST(ReviewEvidence, IsRedactedInBothFormats) {
  const std::string secret = "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx";
  const review::Bundle bundle{
      .policy_commit = {}, .stamp = {}, .evidence = evidence_for(R"("abc")", "ghp_" + secret)};
  EXPECT_THAT(render_markdown(bundle), testing::Not(testing::HasSubstr(secret)));
  EXPECT_THAT(render_json(bundle), testing::Not(testing::HasSubstr(secret)));
}

}  // namespace
}  // namespace gatehouse
