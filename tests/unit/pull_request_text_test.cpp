// The verdicts on subjects, titles, descriptions and changelog entries.

#include <gmock/gmock.h>

#include "checks/messages/subject_format.hpp"
#include "checks/pull_request/changelog_entries.hpp"
#include "checks/pull_request/template.hpp"
#include "settings/pr_title.hpp"
#include "settings/subject.hpp"

namespace gatehouse::pull_request {
namespace {

/// The codes without the name of their rule.
std::string kinds_of(const std::vector<Finding>& findings) {
  Strings kinds;
  kinds.reserve(findings.size());
  for (const Finding& finding : findings) {
    kinds.push_back(finding.code.substr(finding.code.find('/') + 1));
  }
  return join(kinds, " ");
}

TEST(SubjectFormat, LengthFormAndPattern) {
  SubjectSettings settings;
  settings.conventional = true;
  settings.max_length = 20;
  const SubjectFormat format(settings, SubjectFormat::For::commit);
  for (const auto& [subject, kinds] : {std::pair("fix: a", ""),
                                       {"Feat(io)!: a", ""},
                                       {"fix: 123456789012345", ""},
                                       {"fix: ééééééééééééééé", ""},
                                       {"fix: 1234567890123456", "too-long"},
                                       {"fix:a", "not-conventional"},
                                       {"fix: ", "not-conventional"},
                                       {"fix(): a", "not-conventional"},
                                       {"fixes: a", "not-conventional"},
                                       {"[2/3] fix: a", "not-conventional"},
                                       {"Repair the reader at last", "too-long not-conventional"}}) {
    EXPECT_EQ(kinds_of(format.check(subject)), kinds) << subject;
  }
  PrTitleSettings title;
  title.conventional = true;
  title.max_length = 0;
  title.pattern = R"(#\d+)";
  const SubjectFormat title_format(title, SubjectFormat::For::pull_request);
  EXPECT_EQ(kinds_of(title_format.check("[2/3] fix: #1 " + std::string(200, 'a'))), "");
  EXPECT_THAT(title_format.check("fix: a"),
              testing::ElementsAre(testing::Field(&Finding::code, "pr-title/pattern")));
}

TEST(PullRequestTemplate, SectionsCheckboxesChoicesAndBlanks) {
  const char* summary = "## Summary\n<!-- What and why. -->\n";
  const char* tests = "## Checklist\n- [ ] Tests were added\n";
  const char* kind = "## Type of change\n- [ ] Bug fix\n- [ ] New feature\n";
  for (const auto& [blank, description, kinds] : std::vector<std::array<const char*, 3>>{
           {summary, "## Summary\nIt adds a reader.\n", ""},
           {summary, "## Summary\nN/A\n", ""},
           {summary, "## Summary: it adds a reader\n", ""},
           {summary, "It adds a reader.\n## Summary\n", ""},
           {summary, "## Summary\n```\nold -> new\n```\n", ""},
           {summary, summary, "empty-section"},
           {summary, "## Summary\nTODO\n", "placeholder"},
           {summary, "It adds a reader.\n", "missing-section"},
           {summary, "```\n## Summary\nText\n```\n", "missing-section"},
           {"## Screenshots (if applicable)\n", "Text.\n", ""},
           {"## Related issues\n", "Text.\n", ""},
           {tests, "## Checklist\n- [x] Tests were added\n", ""},
           {tests, "## Checklist\n- [ ] ~~Tests were added~~\n", ""},
           {tests, "## Checklist\n- [ ] Tests were added: only docs change\n", ""},
           {tests, tests, "unanswered"},
           {tests, "## Checklist\n", "missing-checklist"},
           {"- [ ] Docs updated if the API changed\n", "Text.\n", ""},
           {kind, "## Type of change\n- [ ] Bug fix\n- [x] New feature\n", ""},
           {kind, kind, "unanswered"},
           {"Backward compatible?: Yes / No\n", "Backward compatible?: No\n", ""},
           {"Backward compatible?: Yes / No\n", "Backward compatible?: Yes / No\n", "unanswered"},
           {"Type: ?\n", "Type: Bug fix\n", ""},
           {"Type: ?\n", "Type: ?\n", "unanswered"},
           {"Thank you for contributing.\n", "Thank you for contributing.\n", "empty-section"}}) {
    EXPECT_EQ(kinds_of(check_description(description, parse_template("t.md", blank), {})), kinds)
        << blank << "->\n"
        << description;
  }
}

TEST(ChangelogEntries, OnlyNewEntriesCountAndAreChecked) {
  struct Case {
    std::string from;
    std::string to;
    size_t entries;
    const char* kinds;
  };
  const std::string log =
      "## Unreleased\n### Kernels\n- Add the reader for one file.\n\n"
      "## 1.0\n### Kernels\n- Add the writer of one table. It is fast. It is small. See PROJ-4321.\n";
  const auto add = [](const char* text, size_t entries, const char* kinds) {
    return Case{"\n\n## 1.0", concat('\n', text, "\n\n## 1.0"), entries, kinds};
  };
  for (const Case& one :
       {add("- Support FP8. It needs CUDA 12.4.", 1, ""),
        add("- Support `a. B`, e.g. in [it](https://a.b/c). It is new. (#12)", 1, ""),
        add("- One. Two. Three.", 1, "too-long"), add("- Fix it (nvbug 1234567).", 1, "internal-id"),
        add("- Fix CVE-2026-12345 in SHA-256.", 1, ""), add("### Security\n- Check the size.", 1, ""),
        add("### Stuff\n- Check the size.", 1, "unknown-section"), add("- TODO", 0, ""),
        add("<!-- - Hidden. -->", 0, ""), add("```\n- Quoted.\n```", 0, ""), Case{"Unreleased", "1.1", 0, ""},
        Case{"one file", "one file or two", 1, ""}, Case{"one table", "two tables", 0, ""},
        Case{"Unreleased\n", "Unreleased\n- Check the size.\n", 1, "unknown-section"}}) {
    std::vector<Finding> findings;
    const std::string text = replace_all(log, one.from, one.to);
    EXPECT_EQ(check_entries({"CHANGELOG.md", log}, {"CHANGELOG.md", text}, {}, findings), one.entries)
        << text;
    EXPECT_EQ(kinds_of(findings), one.kinds) << text;
  }
  std::vector<Finding> findings;
  EXPECT_EQ(check_entries({}, {"news/1.md", "One. Two. Three.\n", true}, {}, findings), 1);
  EXPECT_EQ(kinds_of(findings), "too-long");
}

}  // namespace
}  // namespace gatehouse::pull_request
