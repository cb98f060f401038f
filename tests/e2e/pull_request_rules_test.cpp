// The rules for a pull request's own text: attribution, pr-title, pr-template and changelog.

#include "support/ci_sandbox.hpp"

namespace gatehouse::test {
namespace {

constexpr std::string_view blank_template = R"(### What does this PR do?

Type of change: ? <!-- Bug fix, feature, ... -->

<!-- Details about the change. -->

### Testing
Describe how you tested it.

### Kind
Select all that apply:
- [ ] Bug fix
- [ ] Feature

### Checklist
- [ ] I have run the tests
- [ ] I have updated the docs (if needed)
- Is it backward compatible?: Yes / No

### Additional information
<!-- Anything else. -->
)";

class PullRequestRules : public CiSandbox {
 protected:
  Strings findings_for(std::string_view title, std::string_view body, const std::string& options = "") const {
    write("../title", title);
    write("../body", body);
    return codes("gatehouse ci --base main --title-file ../title --body-file ../body " + options);
  }

  static std::string edited(std::string text, const std::vector<std::pair<std::string, std::string>>& edits) {
    for (const auto& [from, to] : edits) {
      EXPECT_THAT(text, HasSubstr(from));
      text = replace_all(text, from, to);
    }
    return text;
  }

  const std::string filled_ =
      edited(std::string(blank_template), {{"change: ?", "change: Bug fix"},
                                           {"Describe how you tested it.", "Ran the suite."},
                                           {"[ ] Bug", "[x] Bug"},
                                           {"[ ] I have run", "[X] I have run"},
                                           {"Yes / No", "Yes"}});
};

TEST_F(PullRequestRules, CreditIsRefusedUnlessItIsOnlyQuoted) {
  begin();
  const std::string credit = "Co-Authored-By: Claude <noreply@anthropic.com>";
  EXPECT_THAT(findings_for("Add it", "Text.\r\n\r\n" + credit), ElementsAre("attribution/ai-trailer"));
  EXPECT_EQ(findings_for("Add it (Generated with Claude Code)", "").size(), 1);
  EXPECT_THAT(
      findings_for("Add the Claude backend", concat("It refuses:\n```\n", credit, "\n```\n\nFixes: #1")),
      IsEmpty());
  write("../off.yaml", "version: 1\nrules: {attribution: {pull-request: off}}\n");
  EXPECT_THAT(findings_for("Add it", credit, "--policy ../off.yaml"), IsEmpty());
}

TEST_F(PullRequestRules, TheTitleMustHaveTheRequiredFormat) {
  begin("rules: {pr-title: {conventional: true, max-length: 30}}");
  for (const char* title :
       {"feat(io)!: add it", "[2/3] fix: mend it\r\n", "Revert \"Anything at all, however long\""}) {
    EXPECT_THAT(findings_for(title, ""), IsEmpty()) << title;
  }
  for (const char* title :
       {"Add it", "feature: add it", "fix: a title that is far too long for this", " \n"}) {
    EXPECT_THAT(findings_for(title, ""), ElementsAre(testing::StartsWith("pr-title/"))) << title;
  }
  EXPECT_THAT(findings_for("Bump it", "", "--author 'dependabot[bot]'"), IsEmpty());
}

TEST_F(PullRequestRules, TheTemplateOfTheBaseMustBeFilledIn) {
  write(".github/pull_request_template.md", blank_template);
  begin("rules: {pr-template: {}}");
  commit_unchecked(".github/pull_request_template.md", "Nothing.\n");
  for (const std::string& body :
       {filled_, "\xEF\xBB\xBF" + replace_all(lower(filled_), "\n", "\r\n\r\n"),
        replace_all(filled_, "###", "#"),
        edited(filled_, {{"Ran the suite.", "N/A"}, {"### Additional information", ""}}),
        edited(filled_, {{"[X] I have run the tests", "[ ] I have run the tests: only docs change"}})}) {
    EXPECT_THAT(findings_for("T", body), IsEmpty()) << body;
  }
  for (const auto& [from, to, code] : {std::tuple("Ran the suite.", "", "empty-section"),
                                       {"Ran the suite.", "<!-- Ran it. -->", "empty-section"},
                                       {"Ran the suite.", "TODO", "placeholder"},
                                       {"Ran the suite.", "Describe how you tested it.", "placeholder"},
                                       {"### Testing", "", "missing-section"},
                                       {"[x] Bug", "[ ] Bug", "unanswered"},
                                       {"[X] I", "[ ] I", "unanswered"},
                                       {"?: Yes", "?: Yes / No", "unanswered"},
                                       {"- [X] I have run the tests", "", "missing-checklist"}}) {
    EXPECT_THAT(findings_for("T", edited(filled_, {{from, to}})), ElementsAre(concat("pr-template/", code)))
        << from << " -> " << to;
  }
  EXPECT_EQ(findings_for("T", blank_template).size(), 5);
  propose({{"isDraft", true}});
  EXPECT_THAT(sh("actions gatehouse ci"), exits(0, {"a draft only gets warnings"}));
}

TEST_F(PullRequestRules, ReadsOtherStylesOfTemplate) {
  begin("rules: {pr-template: {}}");
  const std::string nested =
      "# What does this PR do?\n\n<!-- Say. -->\n\n## Before submitting\n- [ ] Tests pass\n";
  const std::string ruled = "## Test Result\n\n---\n- [ ] Tests pass\n";
  const std::string plain = "## Summary\n\n## Test plan\n";
  for (const auto& [blank, body, code] : std::vector<std::tuple<std::string, std::string, std::string>>{
           {nested, replace_all(nested, "[ ]", "[x]"), "empty-section"},
           {nested, "It adds.\n" + replace_all(nested, "[ ]", "[x]"), ""},
           {ruled, replace_all(ruled, "[ ]", "[x]"), "empty-section"},
           {ruled, "## Test Result\nFine.\n\n---\n- [x] Tests pass\n", ""},
           {"## Behaviour\nIssue Number: N/A\n", "## Behaviour\nOdd.\nIssue Number: N/A\n", ""},
           {"- Compatible?: ✅ / ❌ / N/A\n", "- Compatible?: ✅ / ❌ / N/A\n", "unanswered"},
           {"- Compatible?: ✅ / ❌ / N/A\n", "- Compatible?: ✅\n", ""},
           {"- [ ] closes #xxxx (Replace xxxx with the number of the issue)\n", "- [x] closes #5123\n", ""},
           {"- [ ] Tests added if fixing a bug\n", "Docs.\n- [ ] Tests added if fixing a bug\n", ""},
           {"**How was it tested?**\n", "**How was it tested?** In CI\n", ""},
           {"#### Why we need it:\n", "#### Why we need it: it is faster\n", ""},
           {plain, "Summary: It adds.\nTest Plan: Ran it.\n", ""},
           {plain, "Summary: It adds.\nTest Plan: TODO: write this\n", "empty-section"},
       }) {
    ok("git checkout -q main");
    write("pull_request_template.md", blank);
    ok("git add -A; git commit -qn --allow-empty -m Form; git checkout -qB topic");
    EXPECT_EQ(join(findings_for("T", body), " "), code.empty() ? "" : "pr-template/" + code) << body;
  }
}

TEST_F(PullRequestRules, ThePolicyChoosesAmongSectionsAndTheAuthorAmongTemplates) {
  write(".github/PULL_REQUEST_TEMPLATE/bug.md", "## Cause\n\n## Remedy\n");
  write(".github/PULL_REQUEST_TEMPLATE/feature.md", blank_template);
  begin("rules: {pr-template: {}}");
  EXPECT_THAT(findings_for("T", "## Cause\nA slip.\n## Remedy\nMended."), IsEmpty());
  EXPECT_THAT(findings_for("T", filled_), IsEmpty());
  write("../lax.yaml", "version: 1\nrules: {pr-template: {required: [testing, Tsting], checklist: off}}\n");
  EXPECT_THAT(findings_for("T", "### Testing\nRan it.", "--policy ../lax.yaml"),
              ElementsAre("pr-template/unknown-section (warn)"));
}

TEST_F(PullRequestRules, ALabelOrATitleCallsForAChangelogEntry) {
  write("CHANGELOG.md", "# Changelog\n\n## 1.0\n\n### Fixed\n\n- Old.\n");
  begin("rules: {changelog: {}}");
  commit_unchecked("a.py", "a = 1\n");
  EXPECT_THAT(findings_for("docs: explain", ""), IsEmpty());
  EXPECT_THAT(findings_for("Fix(io): mend", ""), ElementsAre("changelog/missing"));
  EXPECT_THAT(findings_for("chore!: drop", ""), ElementsAre("changelog/missing"));
  EXPECT_THAT(findings_for("Mend", "", "--label 'Type: Bug'"), ElementsAre("changelog/missing"));
  EXPECT_THAT(findings_for("fix(deps): bump", "", "--author 'renovate[bot]'"), IsEmpty());
  EXPECT_THAT(findings_for("fix: mend", "", "--label bug,no-changelog"), IsEmpty());
  commit_unchecked("CHANGELOG.md", "# Changelog\n\n## 1.1\n\n### Fixed\n\n- Old.\n");
  EXPECT_THAT(findings_for("fix: mend", ""), ElementsAre("changelog/missing"));
  commit_unchecked("CHANGELOG.md", "# Changelog\r\n\r\n## 1.1\r\n\r\n### Fixed\r\n\r\n- Old.\r\n- New.\r\n");
  EXPECT_THAT(findings_for("fix: mend", ""), IsEmpty());
}

TEST_F(PullRequestRules, AnEditIsAnEntryOnlyInTheNewestRelease) {
  const std::string log =
      "## Unreleased\n- Add the reader for one file.\n\n## 1.0\n- Add the writer of one table.\n";
  write("CHANGELOG.md", log);
  begin("rules: {changelog: {}}");
  commit_unchecked("CHANGELOG.md",
                   edited(log, {{"table", "tables"}, {"Unreleased\n", "Unreleased\n- TODO\n"}}));
  EXPECT_THAT(findings_for("feat: more", ""), ElementsAre("changelog/missing"));
  commit_unchecked("CHANGELOG.md", edited(log, {{"file", "file or two"}}));
  EXPECT_THAT(findings_for("feat: more", ""), IsEmpty());
}

TEST_F(PullRequestRules, OnlyNewEntriesAreChecked) {
  const std::string old =
      "Changelog\n=========\n\n0.2 (2026-01-01)\n^^^^^^^^^^^^^^^^\n\n**New Features**\n\n- One. Two. Three. "
      "NVBug 1234567.\n";
  write("CHANGELOG.rst", old);
  begin("rules: {changelog: {fragments: [news/*]}}");
  const auto with = [&](std::string_view addition) {
    commit_unchecked("CHANGELOG.rst", concat(old, addition));
    return codes("gatehouse check");
  };
  EXPECT_THAT(with("- Add ``a.b. C`` for v1.2, e.g. FP8 or SHA-256, etc. in all.\n  See `docs "
                   "<https://a.b/c>`_. (#123)\n"),
              IsEmpty());
  EXPECT_THAT(with("- Add it. It is fast.\n  torch works too.\n"), ElementsAre("changelog/too-long"));
  EXPECT_THAT(with("- Mend it (nvbug 5551234).\n"), ElementsAre("changelog/internal-id"));
  EXPECT_THAT(with("- Mend it [OMNIML-4321].\n"), ElementsAre("changelog/internal-id"));
  EXPECT_THAT(with("- Mend `it <https://nvbugspro.example.com/bug/5551234>`_.\n"),
              ElementsAre("changelog/internal-id"));
  EXPECT_THAT(with("- Mend CVE-2026-12345.\n"), IsEmpty());
  EXPECT_THAT(with("\n**Stuff**\n\n- Add it.\n"), ElementsAre("changelog/unknown-section"));
  commit_unchecked("news/1.md", "One. Two. Three.\n");
  EXPECT_THAT(with(""), ElementsAre("changelog/too-long"));
}

TEST_F(PullRequestRules, TheTemplateIsNotCheckedWithoutADescriptionOrATemplateOrForABot) {
  begin("rules: {pr-template: {}}");
  write("../body", "Nothing.\n");
  write("../named.yaml", "version: 1\nrules: {pr-template: {template: form.md}}\n");
  const std::string check = "gatehouse ci --base main --only pr-template --format json ";
  const auto not_run = [](const std::string& reason) { return exits(0, {"pr-template/not-run", reason}); };
  EXPECT_THAT(sh(check + "--body-file ../body"), not_run("no pull request template"));
  advance_main(".github/pull_request_template.md", blank_template);
  EXPECT_THAT(sh(check + "--body-file ../body"), exits(1, {"pr-template/missing-section"}));
  EXPECT_THAT(sh(check + "--title-file ../body"), not_run("no description"));
  EXPECT_THAT(sh(check + "--body-file ../body --author 'renovate[bot]'"), not_run("exempts renovate[bot]"));
  EXPECT_THAT(sh(check + "--body-file ../body --policy ../named.yaml"), not_run("no form.md"));
}

TEST_F(PullRequestRules, ARuleWithPathsAppliesOnlyToAChangeThatTouchesThem) {
  begin("rules: {pr-title: {conventional: true, paths: [src/]}}");
  commit_unchecked("a.txt", "a\n");
  EXPECT_THAT(findings_for("Add it", ""), IsEmpty());
  commit_unchecked("src/a.txt", "a\n");
  EXPECT_THAT(findings_for("Add it", ""), ElementsAre("pr-title/not-conventional"));
}

TEST_F(PullRequestRules, AMissingEntryComesWithThePlaceForIt) {
  begin();
  commit_unchecked("a.txt", "a\n");
  for (const auto& [settings, place] : {std::pair("{}", "CHANGELOG.md"),
                                        {"{file: LOG.rst}", "LOG.rst"},
                                        {"{fragments: [news/*]}", "news/*"}}) {
    write("../log.yaml", concat("version: 1\nrules: {changelog: ", settings, "}\n"));
    EXPECT_THAT(sh("gatehouse ci --base main --label bug --policy ../log.yaml"),
                exits(1, {"changelog/missing", concat("add one to ", place)}));
  }
}

TEST_F(PullRequestRules, TheChangelogIsSkippedInAFirstPush) {
  write("CHANGELOG.md", "- One. Two. Three.\n");
  begin("rules: {changelog: {}}");
  ok("git checkout -q main; git -C ../remote.git update-ref -d refs/heads/main; git update-ref -d "
     "refs/remotes/origin/main");
  push("refs/heads/main");
  EXPECT_THAT(sh("actions gatehouse ci --only changelog"), exits(0, {"changelog: skipped"}));
}

}  // namespace
}  // namespace gatehouse::test
