// How `gatehouse ci` reports: the log, the files of the step, the comment and the label; and the action.

#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "support/ci_sandbox.hpp"

namespace gatehouse::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::Each;
using testing::StartsWith;

class CiOutput : public CiSandbox {
 protected:
  /// The workflow commands in a log that the runner would obey, except those that stop and resume commands.
  static Strings commands_in(const std::string& log) {
    Strings commands;
    std::string resume_command;
    for (const std::string_view raw : runs_of(log, [](char c) { return c != '\n' && c != '\r'; })) {
      const std::string_view line = trim(raw);
      if (!resume_command.empty()) {
        resume_command = line == resume_command ? "" : resume_command;
      } else if (line.starts_with("::stop-commands::")) {
        resume_command = concat("::", line.substr(17), "::");
      } else if (line.starts_with("::") || contains(line, "##[")) {
        commands.emplace_back(line);
      }
    }
    return resume_command.empty() ? commands : Strings{"commands never resume"};
  }

  void commit_many_untidy_files(int count, size_t name_length) const {
    for (int i = 0; i < count; ++i) {
      write(concat(std::string(name_length, 'a'), i, ".cpp"),
            join(Views(30, concat("int  ", std::string(150, 'x'), ";\n")), ""));
    }
    ok("git add -A; git commit -qnm " + credited);
  }

  const std::string ci_ = "actions gatehouse ci";
  const std::string marker_ = "<!-- gatehouse:report -->";
};

TEST_F(CiOutput, AnnotatesFilesAndCommits) {
  begin("gates: {unit: 'echo first; seq 100; exit 1'}");
  commit_unchecked("a,b:100%.cpp", untidy, credited);
  propose();
  const Outcome outcome = sh(ci_);
  EXPECT_THAT(
      commands_in(outcome.output),
      ElementsAre(
          "::group::The log of gate:unit",
          "::endgroup::", StartsWith("::error title=attribution/ai-trailer::commit "),
          AllOf(StartsWith("::error file=a%2Cb%3A100%25.cpp,line=1,title=format/unformatted::not formatted"),
                HasSubstr("%0Ahint: "), HasSubstr("%0A+int answer() { return 42; }")),
          StartsWith("::error title=gate/failed::")));
  EXPECT_THAT(outcome, exits(1, {"\nfirst\n", "the whole log is in the job's output"}));
}

TEST_F(CiOutput, ASecondRunLeavesOneComment) {
  begin();
  commit_unchecked("a.cpp", untidy);
  const json person{{"login", "mallory"}, {"type", "User"}};
  write("../comments.json", json{{{"id", 1}, {"user", person}, {"body", "Hello"}},
                                 {{"id", 2}, {"user", person}, {"body", marker_ + " forged"}}}
                                .dump());
  propose();
  sh(ci_);
  sh(ci_);
  EXPECT_THAT(comments(),
              ElementsAre("Hello", marker_ + " forged", StartsWith(marker_ + "\n### Gatehouse: failed")));
  EXPECT_THAT(read("../writes.log"), Not(HasSubstr("PATCH")));
  commit_unchecked("a.cpp", tidy);
  propose();
  ok(ci_);
  EXPECT_THAT(comments(),
              ElementsAre("Hello", marker_ + " forged",
                          AllOf(HasSubstr("Gatehouse: passed"),
                                HasSubstr("https://github.example/acme/widgets/actions/runs/1"))));
}

TEST_F(CiOutput, KeepsOneCommentForEachJob) {
  begin();
  commit_unchecked("a.cpp", tidy);
  const json bot{{"login", "github-actions[bot]"}, {"type", "Bot"}};
  write("../comments.json",
        json{{{"id", 1}, {"user", bot}, {"body", marker_}}, {{"id", 2}, {"user", bot}, {"body", marker_}}}
            .dump());
  propose();
  ok(concat(ci_, "; for i in 1 2; do TOKEN=carol ", ci_, " --only format; done; ", ci_,
            " --name other --no-comment"));
  EXPECT_THAT(comments(),
              ElementsAre(HasSubstr("### Gatehouse: passed"), HasSubstr("### Gatehouse (format): passed")));
}

TEST_F(CiOutput, ACommentWhoseResponseIsLostIsNotPostedTwice) {
  begin();
  commit_unchecked("a.cpp", tidy);
  propose();
  write("../faults.json", R"([{"method": "POST", "status": 502}])");
  EXPECT_THAT(sh(ci_ + " --no-size-label"), exits(0, {"no comment was written", "502"}));
  EXPECT_EQ(read("../writes.log"), "POST issues/1/comments\n");
}

TEST_F(CiOutput, KeepsOneSizeLabel) {
  begin("rules: {size: {limit: 10, level: error}}");
  commit_unchecked("a.py", "a = 1\n");
  propose({{"labels", {{{"name", "size/XXL"}}, {{"name", "size/L"}}}}});
  ok(ci_);
  EXPECT_EQ(pull()["labels"].dump(), R"([{"name":"size/XXL"},{"name":"size/S"}])");
  commit_unchecked("a.py", ok("seq -f 'a = %g' 30"));
  propose();
  EXPECT_THAT(sh(ci_), exits(1));
  EXPECT_EQ(pull()["labels"].dump(), R"([{"name":"size/XXL"},{"name":"size/XL"}])");
  // A job that is run again gets the old event.
  set_pull(1, {{"labels", {{{"name", "Size-Exempt"}}}}});
  EXPECT_THAT(sh(ci_), exits(0, {"exempt by the label"}));
}

TEST_F(CiOutput, TheResultIsTheSameWithoutWriteAccess) {
  begin();
  commit_unchecked("a.cpp", tidy);
  propose({{"headRepositoryOwner", {{"login", "stranger"}}}});
  EXPECT_THAT(sh("TOKEN=read-only " + ci_),
              exits(0, {"no comment was written: a pull request from a fork has a read-only token",
                        "size label was not set"}));
  EXPECT_THAT(sh("TOKEN= " + ci_), exits(0, {"there is no token"}));
  commit_unchecked("a.cpp", untidy);
  propose({{"headRepositoryOwner", {{"login", "acme"}}}});
  EXPECT_THAT(sh("TOKEN=read-only " + ci_), exits(1, {"::error file=a.cpp", "`pull-requests: write`"}));
  EXPECT_THAT(read("../summary"), HasSubstr("Gatehouse: failed"));
  EXPECT_THAT(comments(), IsEmpty());
}

TEST_F(CiOutput, ARunForAnOlderCommitLeavesTheCommentAlone) {
  begin();
  commit_unchecked("a.cpp", untidy);
  propose();
  commit_unchecked("a.cpp", tidy);
  set_pull(1, {{"headRefName", "topic"}});
  EXPECT_THAT(sh(ci_), exits(1, {"has changed since this run was started"}));
  EXPECT_THAT(comments(), IsEmpty());
}

TEST_F(CiOutput, StripsCreditWhereItMay) {
  begin("rules: {attribution: {pull-request: strip}}");
  commit_unchecked("a.cpp", tidy);
  propose(
      {{"title", "Add it (Generated with Claude Code)"},
       {"body", "It adds.\r\n\r\n🤖 Generated with [Claude Code](https://claude.com/claude-code)\r\n"}});
  EXPECT_THAT(sh("TOKEN=read-only " + ci_), exits(1, {"the credit was not removed", "description, line 3"}));
  EXPECT_THAT(sh(ci_), exits(0, {"removed the credit from the title and the description"}));
  EXPECT_EQ(pull()["title"], "Add it");
  EXPECT_EQ(pull()["body"], "It adds.");
}

TEST_F(CiOutput, AnOverlongReportIsCutCleanly) {
  REQUIRE_PROGRAM("cmark-gfm");
  begin();
  commit_many_untidy_files(40, 100);
  propose();
  const Strings commands = commands_in(sh(ci_).output);
  ASSERT_EQ(commands.size(), 11);
  EXPECT_THAT(commands[0], HasSubstr("attribution/ai-trailer"));
  EXPECT_EQ(commands[9], "::error title=Gatehouse::32 more errors; see the summary of this job");
  EXPECT_THAT(commands, Each(testing::SizeIs(testing::Lt(4500))));
  ASSERT_EQ(comments().size(), 1);
  write("../comment.md", comments().front());
  EXPECT_LE(comments().front().size(), 65'536);
  EXPECT_THAT(ok("cmark-gfm -e table ../comment.md"), HasSubstr("</ul>\n<p>The rest is left out for length"));
  EXPECT_THAT(read("../summary"), AllOf(HasSubstr("a39.cpp"), Not(HasSubstr("left out"))));
}

TEST_F(CiOutput, APullRequestsTextStaysText) {
  REQUIRE_PROGRAM("cmark-gfm");
  const std::string markup_text =
      "@octocat #12 GH-12 <img src=x> [a](b) https://evil.example www.evil.example `` ##[error]pwned";
  begin(
      "rules: {pr-title: {conventional: true}, changelog: {}, banned-terms: {patterns: ['@oct.*']}}\ngates: "
      "{unit: 'cat *.txt; exit 1'}");
  write("a.txt", concat("::error::pwned\n  ::add-mask::pwned\r::warning::pwned\n\u00A0::error::pwned\n```\n",
                        markup_text, "\n\x1b[31m"));
  write("\n::error::pwned @octocat.cpp", concat(untidy, "::pwned  x;\n"));
  write("CHANGELOG.md", "## Fixed\n- Old\n");
  write(".gatehouse.yaml", "version: 1\ntrunk: \"x\\n::error::pwned\"\n");
  ok("git add -A; git commit -qnm " + shell_quote(markup_text));
  propose({{"title", markup_text},
           {"body", concat("::error::pwned\nCo-authored-by: Claude ", markup_text,
                           " <noreply@anthropic.com>\nstatus=pass")}});
  EXPECT_THAT(
      commands_in(sh(ci_).output),
      Each(testing::MatchesRegex(
          "::(group::The log of gate:unit|endgroup::|(error|warning) (file=[^:]*,)?title=[a-z/-]*::.*)")));
  for (const char* format : {"json", "markdown", "sarif", "rdjson"}) {
    EXPECT_THAT(commands_in(sh(concat(ci_, " --format ", format)).output), IsEmpty()) << format;
  }
  EXPECT_THAT(commands_in(sh("actions gatehouse check --all").output), IsEmpty());
  sh(ci_);
  EXPECT_EQ(ok("grep -c . ../outputs; grep status ../outputs"), "7\nstatus=fail");
  write("../comment.md", comments().at(0));
  const std::string html =
      Pattern("(?s)<code.*?</code>|<!-- gatehouse:report -->|<a href=\"https://github.example")
          .replace_all(ok("cmark-gfm --unsafe -e table -e autolink ../comment.md"), "");
  EXPECT_THAT(html, HasSubstr("octocat"));
  EXPECT_FALSE(Pattern(R"(@\w|#\d|GH-\d|<img|<a )").occurs_in(html)) << html;
}

TEST_F(CiOutput, WritesSarifThatTheSchemaAccepts) {
  begin(
      "rules: {pr-title: {conventional: true}, signoff: warn}\ngates: {gpu: {run: 'true', requires: "
      "nowhere}}");
  commit_unchecked("a b/é.cpp", untidy, credited);
  propose({{"title", "{0} [a](1)"}});
  EXPECT_THAT(sh(ci_ + " --sarif ../found.sarif --rdjson ../rd.json --json ../report.json"), exits(1));
  ok("gatehouse check --only size --format sarif > ../empty.sarif");
  for (const char* file : {"../found.sarif", "../empty.sarif"}) {
    EXPECT_THAT(sh(concat("/usr/bin/python3 -m jsonschema -i ", file, ' ',
                          shell_quote(GATEHOUSE_SOURCE_DIR "/.cache/tools/sarif-schema.json"))),
                exits(0));
  }
  const json run = json::parse(read("../found.sarif"))["runs"][0];
  ASSERT_EQ(run["results"].size(), 5);
  EXPECT_EQ(run["tool"]["driver"]["rules"].size(), 5);
  EXPECT_EQ(run["results"][4]["level"], "error") << "the gate that was blocked";
  EXPECT_EQ(run["results"][1]["level"], "warning");
  EXPECT_EQ(run["results"][3]["locations"][0]["physicalLocation"].dump(),
            R"({"artifactLocation":{"uri":"a%20b/%C3%A9.cpp"},"region":{"startLine":1}})");
  EXPECT_EQ(run["invocations"][0]["executionSuccessful"], true);
  const json diagnostic = json::parse(read("../rd.json"))["diagnostics"][3];
  EXPECT_EQ(diagnostic["location"].dump(), R"({"path":"a b/é.cpp","range":{"start":{"line":1}}})");
  EXPECT_EQ(diagnostic["severity"], "ERROR");
  EXPECT_EQ(diagnostic["code"]["value"], "format/unformatted");
  EXPECT_EQ(json::parse(read("../report.json"))["status"], "fail");
}

class Action : public CiOutput {};

TEST_F(Action, KeepsItsProgramsAndPassesBetweenRuns) {
  begin(counting_gate);
  commit_unchecked("a.cpp", untidy);
  propose();
  EXPECT_THAT(sh(action()), exits(1, {"::error file=a.cpp"}));
  EXPECT_THAT(read("../action-outputs"),
              AllOf(HasSubstr("status=fail\n"), HasSubstr("errors=1\n"), HasSubstr("size-label=XS\n")));
  ok("rm -r ../site/acme");
  EXPECT_THAT(sh("RUN=2 " + action()), exits(1, {"gate:build: passed (cached)"}));
  EXPECT_EQ(gate_runs(), 1);
  EXPECT_EQ(comments().size(), 1);
  EXPECT_EQ(ok("\"$(tail -1 ../paths)/prsize\" --version"), ok("prsize --version"));
}

TEST_F(Action, BuildsACommitThatDiffersFromTheRelease) {
  begin();
  commit_unchecked("a.cpp", untidy);
  propose();
  publish_release(top() / "site/acme/widgets", "of-other-sources");
  // A real build would take minutes, so this one copies the programs under test.
  write_script("../bin/cmake", concat("[ $1 = --install ] || exit 0; cp -a ",
                                      shell_quote(GATEHOUSE_PROGRAMS_DIR), " \"$4/bin\""));
  EXPECT_THAT(sh(action()),
              exits(1, {"are being built", "This commit differs from release", "::error file=a.cpp"}));
}

TEST_F(Action, PassesItsInputsOnAsText) {
  begin(counting_gate);
  commit_unchecked("a.cpp", untidy);
  write("../my report.txt", "a.cpp:1:1: warning: odd [x]\n");
  propose();
  EXPECT_THAT(sh(action() + " skip='format, build' sarif='../out $(touch ran).sarif' from=$'\\r\\nmine=../my "
                            "report.txt\\r\\n' comment=False size-label=false"),
              exits(1, {"format: skipped", "lint:mine: failed"}));
  EXPECT_THAT(read("../out $(touch ran).sarif"), HasSubstr("mine/x"));
  EXPECT_FALSE(fs::exists(top() / "writes.log"));
  EXPECT_THAT(sh(action() + " only=attribution shard=2/2 name=Mine cache=false"), exits(0));
  EXPECT_THAT(comments(), ElementsAre(HasSubstr("Gatehouse (Mine)")));
  EXPECT_THAT(sh(action() + " judge=false"), exits(0));
  EXPECT_THAT(sh(action() + " comment=no cache=false"), exits(2, {"`comment` is neither true nor false"}));
}

TEST_F(Action, ItsWorkflowsPassActionlint) {
  REQUIRE_PROGRAM("actionlint");
  // As a local action, its own file and the inputs that each workflow gives it are checked too.
  EXPECT_THAT(sh(concat("git init -q; source=", shell_quote(GATEHOUSE_SOURCE_DIR), R"(
    cp -r "$source/ci" "$source/.github" .; cp ci/examples/*.yml .github/workflows/; actionlint
    sed -i 's|OWNER/gatehouse/ci@COMMIT|./ci|' .github/workflows/*; actionlint; grep -l 'uses: ./ci' .github/workflows/* | wc -l)")),
              exits(0, {"4"}));
}

}  // namespace
}  // namespace gatehouse::test
