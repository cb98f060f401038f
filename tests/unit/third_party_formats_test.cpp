// The files of other tools: CODEOWNERS, and linters' reports.

#include "base/error.hpp"
#include "gates/lint/linter_report.hpp"
#include "github/owners.hpp"
#include "support/sandbox.hpp"

namespace gatehouse {
namespace {

TEST(CodeOwners, MatchesAsGitHubDoes) {
  const std::vector<std::tuple<std::string, Strings, Strings>> cases{
      {"*", {"a", "a/b"}, {}},
      {"*.js", {"a.js", "a/b.js"}, {"a.jsx", "a.JS"}},
      {"/build/logs/", {"build/logs/a", "build/logs/a/b"}, {"a/build/logs/b", "build/logs"}},
      {"docs/*", {"docs/a.md"}, {"docs/a/b.md", "a/docs/b.md"}},
      {"apps/", {"apps/a", "a/apps/b/c"}, {"apps", "myapps/a"}},
      {"**/logs", {"logs/a", "a/b/logs/c"}, {"blogs/a"}},
      {"src/**/a?.c", {"src/ab.c", "src/x/y/ab.c"}, {"src/a.c", "src/a/.c"}},
      {"src/io", {"src/io", "src/io/a"}, {"src/iox"}},
      {"app/[id]/", {"app/[id]/a"}, {"app/i/a"}},
      {R"(my\ é.txt)", {"my é.txt"}, {"my"}},
      {"!a", {}, {"a", "!a"}},
  };
  for (const auto& [pattern, owned, unowned] : cases) {
    const github::CodeOwners owners(pattern + " @x");
    for (const std::string& path : owned) {
      EXPECT_EQ(owners.of(path), Strings{"@x"}) << pattern << ' ' << path;
    }
    for (const std::string& path : unowned) {
      EXPECT_EQ(owners.of(path), Strings{}) << pattern << ' ' << path;
    }
  }
}

TEST(CodeOwners, TheLastLineThatCanBeReadDecides) {
  const github::CodeOwners owners(
      "\xEF\xBB\xBF* @all\r\n\r\n# a @no\r\na\t@x  b@example.com # Why\r\nb\r\nc nobody\r\n");
  EXPECT_EQ(owners.of("a"), (Strings{"@x", "b@example.com"}));
  EXPECT_EQ(owners.of("b"), Strings{});
  EXPECT_EQ(owners.of("c"), Strings{"@all"});
}

std::string findings_of(std::string_view report) {
  Strings found;
  for (const Finding& finding : parse_linter_report(report, "it").findings) {
    found.push_back(concat(finding.path, '|', finding.line, '|', finding.code, '|', finding.message));
  }
  return join(found, "\n");
}

TEST(LinterReport, ReadsTheLinesOfCompilers) {
  for (const auto& [line, finding] : std::vector<std::pair<std::string, std::string>>{
           {"a b.c:3:1: warning: odd [-Wodd]\r", "a b.c|3|-Wodd|odd"},
           {"\x1b[1ma.c:3:1: \x1b[31merror: \x1b[0modd [-Werror=odd]", "a.c|3|-Wodd|odd"},
           {"a.c:3:1: error: odd [misc-odd,-warnings-as-errors]", "a.c|3|misc-odd|odd"},
           {"a.cu(3): warning #177-D: unused", "a.cu|3|#177-D|unused"},
           {"a.py:3:80: E501 too long", "a.py|3|E501|too long"},
           {"a.py:3: error: Bad type  [arg-type]", "a.py|3|arg-type|Bad type"},
           {"a:b.c:3:1: warning: odd", "a:b.c|3||odd"},
           {"a.c:3:1: note: here", ""},
           {"a.py:3: [F401] unused", "a.py|3|F401|unused"},
           {"F401 [*] unused\n --> a.py:3:8\n  |\nhelp: Remove it", "a.py|3|F401|unused"},
           {"error[E0425]: unknown\n  --> a.rs:3:8\nnote: here\n --> b.rs:1:1", "a.rs|3|E0425|unknown"},
           {"812 warnings generated.\nAll checks passed!", ""},
           {"In file included from a.c:3:1:", ""},
           {"2026-01-01 12:30:45 started", ""},
           {"    3 | x = a ? b:1: c;", ""},
       }) {
    EXPECT_EQ(findings_of(line), finding) << line;
  }
}

TEST(LinterReport, ReadsSarifWithoutWhatItSuppresses) {
  EXPECT_EQ(
      findings_of(
          R"({"runs": [{"tool": {"driver": {"rules": [{"id": "r"}]}}, "artifacts": [{"location": {"uri": "a%20b.c"}}],
    "results": [{"ruleIndex": 0, "message": {"text": "odd"},
                 "locations": [{"physicalLocation": {"artifactLocation": {"index": 0}, "region": {"startLine": 3}}}]},
                {"ruleId": "s", "suppressions": [{"kind": "inSource"}]}, {"ruleId": "p", "kind": "pass"},
                {"ruleId": "n", "level": "note"}]}]})"),
      "a b.c|3|r|odd");
  EXPECT_THROW(findings_of(R"({"runs": [{"results": null}]})"), Blocked);
}

}  // namespace
}  // namespace gatehouse
