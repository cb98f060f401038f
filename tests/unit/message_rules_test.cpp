// What each rule about commit messages finds in one message.

#include <gmock/gmock.h>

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

TEST(MessageRules, BannedTerms) {
  expect_message_findings("banned-terms", "{terms: [simply]}",
                          {{"Add it\n\nIt Simply works.\n", "found:3"}, {"Add simplyfied code\n", ""}});
}

}  // namespace
}  // namespace gatehouse
