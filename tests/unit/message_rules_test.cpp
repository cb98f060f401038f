// What each rule about commit messages finds in one message.

#include <gmock/gmock.h>

#include "checks/messages/subject_format.hpp"
#include "checks/registry.hpp"
#include "engine/changes.hpp"
#include "engine/run_rules.hpp"

namespace gatehouse {
namespace {

/// Each row has a message, and "kind:line" for each finding.
void expect_message_findings(const std::string& rule, const std::string& settings,
                             const std::vector<std::pair<std::string, std::string>>& rows) {
  const Policy policy =
      parse_policy(concat("{extends: [], rules: {", rule, ": ", settings, "}}"), "test", {});
  for (const auto& [message, expected] : rows) {
    Change change = change_of_message(message, false);
    change.commits.front().author = Lazy<git::Identity>::of(git::Identity::parse("Ann <ann@example.com>"));
    change.commits.front().is_merge = Lazy<bool>::of(false);
    const Report report = run_rules(change, policy, message_rules(), {});
    Strings found;
    for (const Finding& finding : report.results.at(0).findings) {
      found.push_back(concat(finding.code.substr(rule.size() + 1), ':', finding.line));
    }
    EXPECT_EQ(join(found, " "), expected) << message;
  }
}

TEST(MessageRules, Signoff) {
  expect_message_findings("signoff", "{}",
                          {{"Add it\n\nSigned-off-by: Ann <ann@example.com>\n", ""},
                           {"Add it\r\n\r\nsigned-off-by: ANN <Ann@example.com>\r\n", ""},
                           {"Add it\n", "missing:0"},
                           {"Add it\n\nSigned-off-by: Bob <bob@example.com>\n", "mismatch:0"},
                           {"fixup! Add it\n", ""}});
}

TEST(MessageRules, SubjectsThatToolsWordAreExempt) {
  std::vector<std::pair<std::string, std::string>> rows;
  for (const char* subject :
       {"Merge branch 'a' into 'main'", "Merge remote-tracking branch 'origin/a'", "Merge tag 'v1'",
        "Merge pull request #3 from a/b", "Merged PR 12: Tune it", "Merged in tune (pull request #8)",
        "Merged develop into tune", "Pull request #4: Tune it", "Automatic merge from release/1 -> main",
        "revert \"fix: a\"", "v1.2.3", "2.0.0-rc.1 [skip ci]", "Squashed commit of the following:"}) {
    rows.emplace_back(subject, "");
  }
  for (const char* subject : {"Merge the two kernels", "Merged the kernels into one", "Revert the tuning",
                              "Squashed 'lib/' by hand", "1.2.3 is out", "[1/2] fix: a"}) {
    rows.emplace_back(subject, "not-conventional:1");
  }
  expect_message_findings("subject", "{conventional: true}", rows);
}

TEST(MessageRules, TheManualsSettingsForCommitlint) {
  expect_message_findings("subject",
                          R"({conventional: true, pattern: '^[a-z]+(\(.*\))?!?: [^A-Z](.*[^.])?$'})",
                          {{"fix(attn)!: clamp the Tile", ""},
                           {"FIX: clamp it", "pattern:1"},
                           {"fix: Clamp it", "pattern:1"},
                           {"fix: clamp it.", "pattern:1"}});
}

TEST(MessageRules, BodyLineLength) {
  expect_message_findings("subject", "{}", {{"Add it\n\n" + std::string(200, 'a') + " b\n", ""}});
  expect_message_findings(
      "subject", "{max-body-line-length: 10}",
      {{"A long subject\nin two long lines\n\nété à deux\r\n", ""},
       {"Add it\n\nIt is short\n", "body-line-too-long:3"},
       {"Add it\n\nNote: this is prose\n\nEnd\n", "body-line-too-long:3"},
       {"Add it\n\nSee https://example.com\nsrc/one/long/word.c\n> a long quotation\n    indented code\n",
        ""},
       {"Add it\n\n```\nsome fenced code\n```\nand then prose\n", "body-line-too-long:6"},
       {"Add it\n\nReviewed-by: Ann Other\n\nFixes: 1234 (a title)\nCc: Bob Other\n\n", ""},
       {"Revert \"Add it\"\n\nThis reverts commit 1234.\n", ""}});
}

TEST(MessageRules, BannedTerms) {
  expect_message_findings("banned-terms", "{terms: [simply]}",
                          {{"Add it\n\nIt Simply works.\n", "found:3"}, {"Add simplyfied code\n", ""}});
}

TEST(TypeOfChange, APlainSubjectHasTheTypeOfItsVerb) {
  const std::pair<const char*, const char*> cases[] = {{"Fix the overflow", "fix"},
                                                       {"attn: fixed the mask", "fix"},
                                                       {"[Bugfix][Core] Round up", "fix"},
                                                       {"fix(attn): round up", "fix"},
                                                       {"docs: fix the example", "docs"},
                                                       {"Fix a typo", "style"},
                                                       {"Fixed-point softmax", ""},
                                                       {"Fixture for the mask", ""},
                                                       {"Add a test for the overflow", "test"},
                                                       {"[Bugfix] Add a missing sync", "fix"},
                                                       {"Fix NaN when test mode is on", "fix"},
                                                       {"Fix typo in the mask", "fix"},
                                                       {"hdim 192 smem fix", "fix"},
                                                       {"Fixes an error in comment", "style"},
                                                       {"Add a kernel", "feat"},
                                                       {"Revert \"Fix the overflow\"", ""}};
  for (const auto& [subject, type] : cases) {
    EXPECT_EQ(type_of_change(subject, {}), type) << subject;
  }
}

}  // namespace
}  // namespace gatehouse
