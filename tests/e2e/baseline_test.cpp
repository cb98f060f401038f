// `gatehouse baseline`, and the linters whose findings it accepts.

#include "support/ci_sandbox.hpp"

namespace gatehouse::test {
namespace {

class Baseline : public CiSandbox {
 protected:
  void accept_all(const std::string& options = "") const {
    ok(concat("gatehouse baseline ", options, "; git add -A; git commit -qnm Accept"));
  }

  /// "path code" of each entry.
  std::string entries() const {
    return ok("grep -v '^#' .gatehouse.baseline | cut -d ' ' -f 1,2 | paste -sd ,");
  }

  const std::string grep_gate_ =
      "gates:\n  todo:\n    findings: output\n    run: >-\n"
      "      echo run >> \"$SANDBOX/runs\"; grep -Hn TODO *.txt | sed -E 's/^([^:]*:[0-9]+):.*/\\1:1: "
      "warning: unfinished [left]/'\n";
};

TEST_F(Baseline, OnlyNewFindingsCountWhereverTheOldOnesMove) {
  write("a.txt", "TODO one\nTODO two\n");
  write("b c.txt", "TODO one\n");
  begin(grep_gate_);
  EXPECT_THAT(codes("gatehouse check --all"), ElementsAre("todo/left", "todo/left", "todo/left"));
  accept_all();
  EXPECT_EQ(entries(), "a.txt todo/left,a.txt todo/left,b%20c.txt todo/left");
  ok("git mv a.txt renamed.txt");
  commit_unchecked("renamed.txt", "Above.\r\n  TODO two\r\n\r\n\tTODO one\r\n");
  EXPECT_THAT(sh("gatehouse check"), exits(0, {"3 findings in the baseline"}));
  EXPECT_THAT(sh("git push origin topic"), accepted());
  commit_unchecked("b c.txt", "TODO one\nTODO three\nTODO one\n");
  commit_unchecked("copy.txt", "TODO two\n");
  EXPECT_EQ(codes("gatehouse check").size(), 3);
  EXPECT_THAT(sh("git push origin topic"), refused("b c.txt:2: unfinished"));
}

TEST_F(Baseline, PrunesWhatIsGoneAndAcceptsNothingNewMeanwhile) {
  write("a.txt", "TODO one\nTODO two\n");
  write("old.cpp", untidy);
  begin(grep_gate_);
  accept_all();
  const std::string first = read(".gatehouse.baseline");
  const size_t runs = gate_runs();
  EXPECT_THAT(sh("gatehouse baseline"), exits(0, {"accepts 3 findings: 0 added, 0 pruned"}));
  EXPECT_EQ(read(".gatehouse.baseline"), first);
  ok("git mv a.txt b.txt; git rm -q old.cpp");
  commit_unchecked("b.txt", "TODO two\nTODO new\n");
  EXPECT_THAT(sh("gatehouse baseline --prune --only todo"),
              exits(0, {"0 added, 1 pruned", "1 new finding stayed out"}));
  EXPECT_EQ(entries(), "b.txt todo/left,old.cpp format/unformatted");
  ok("gatehouse baseline --prune");
  EXPECT_EQ(entries(), "b.txt todo/left");
  EXPECT_LE(gate_runs(), runs + 2);
  EXPECT_THAT(sh("gatehouse baseline --only attribution"), exits(2, {"finds nothing in files"}));
}

TEST_F(Baseline, TwoBranchesThatPruneMergeCleanly) {
  ok("for name in a b c d e; do echo TODO > $name.txt; done");
  begin(grep_gate_);
  accept_all();
  ok(R"(for name in a e; do git checkout -qb mend-$name topic; git rm -q $name.txt; gatehouse baseline --prune
    git commit -qanm Mend; done; git merge -q --no-verify --no-edit mend-a)");
  EXPECT_EQ(entries(), "b.txt todo/left,c.txt todo/left,d.txt todo/left");
}

TEST_F(Baseline, AnOlderBranchKeepsWhatTheBaseHasPrunedSince) {
  write("a.txt", "TODO one\n");
  begin(grep_gate_);
  accept_all();
  ok("git push -q --no-verify origin topic:main; git branch -f main");
  commit_unchecked("b.txt", "Fine.\n");
  advance_main("a.txt", "Done.\n");
  advance_main(".gatehouse.baseline", "# gatehouse baseline 1\n");
  propose();
  EXPECT_THAT(sh("actions gatehouse ci"), exits(0, {"1 finding in the baseline"}));
}

TEST_F(Baseline, APullRequestWithoutCodeCanAcceptOldFindingsOrRepairTheFile) {
  write("a.txt", "TODO one\n");
  write(".gatehouse.baseline", "=======\n");
  begin(grep_gate_);
  ok("rm .gatehouse.baseline");
  accept_all();
  propose();
  EXPECT_THAT(codes(), ElementsAre("policy/baseline-grows (warn)"));
  advance_main(".gatehouse.baseline", "");
  commit_unchecked("b.txt", "TODO new\n");
  accept_all();
  propose();
  EXPECT_THAT(codes(), testing::Contains("todo/left"));
}

TEST_F(Baseline, AFindingThatComesWithTrunkIsOld) {
  write("both.txt", "1\n2\n3\n4\n");
  begin(grep_gate_ + "      || true\n");
  commit_unchecked("both.txt", "Ours.\n2\n3\n4\n");
  ok("git push -q origin topic");
  advance_main("both.txt", "1\n2\n3\nTODO theirs\n");
  ok("git fetch -q; git merge -q --no-verify --no-edit origin/main");
  EXPECT_THAT(sh("git push origin topic"), exits(0, {"1 finding that the base has too"}));
  advance_main("theirs.txt", "TODO more\n");
  ok("git fetch -q; git rebase -q origin/main");
  EXPECT_THAT(sh("git push -f origin topic"), accepted());
  propose();
  EXPECT_THAT(codes(), IsEmpty());
  // The baseline and the base do not each accept a copy of the same line.
  accept_all();
  ok("git mv theirs.txt moved.txt");
  commit_unchecked("both.txt", "Ours.\n2\n3\nTODO theirs\nTODO theirs\n");
  EXPECT_THAT(codes("gatehouse check"), ElementsAre("todo/left"));
  propose();
  EXPECT_THAT(codes(), ElementsAre("policy/baseline-grows (warn)", "todo/left"));
}

TEST_F(Baseline, OnlyAnEditOfTheGateMakesAllSourcesCount) {
  const std::string gate = R"(version: 1
gates:
  todo:
    findings: output
    sources: ['*.txt']
    paths: ['*.txt']
    run: >-
      tr '\0' ' ' <"$GATEHOUSE_SOURCES" >>"$SANDBOX/linted";
      xargs -0 -r grep -Hn TODO <"$GATEHOUSE_SOURCES" || true
)";
  write("old.txt", "TODO old\n");
  begin(gate.substr(gate.find("gates")));
  commit_unchecked("ours.txt", "Fine.\n");
  commit_unchecked(".gatehouse.yaml", gate + "# A comment.\n");
  ok(": >../linted; git push -q origin topic");
  EXPECT_EQ(read("../linted"), "./ours.txt ");
  advance_main("theirs.txt", "TODO theirs\n");
  ok(": >../linted; git fetch -q; git rebase -q origin/main; git push -qf origin topic");
  EXPECT_EQ(read("../linted"), "./ours.txt ");
  propose();
  EXPECT_THAT(codes(), IsEmpty());
  EXPECT_THAT(read("../linted"), Not(HasSubstr("old.txt")));
  commit_unchecked(".gatehouse.yaml", gate + "    env: {STRICT: '1'}\n");
  EXPECT_THAT(sh("git push origin topic"), refused("old.txt:1"));
  propose();
  EXPECT_THAT(codes(), ElementsAre("todo/finding", "todo/finding"));
}

TEST_F(Baseline, AnEditCanCauseAFindingOnAnOldLine) {
  write("a.txt", "use\ndefine\n");
  write("lint", "grep -q use a.txt || echo a.txt:$(grep -n define a.txt | cut -d: -f1):1: E501 unused\n");
  begin("gates: {lint: {findings: output, run: sh lint}}");
  commit_unchecked("a.txt", "define\n");
  EXPECT_THAT(codes("gatehouse check"), ElementsAre("lint/E501"));
  // The edited command does not work on the base.
  ok("git mv lint moved; git commit -qnm Move; sed -i 's/sh lint/sh moved/' .gatehouse.yaml");
  EXPECT_THAT(sh("gatehouse check"), exits(1, {"lint/E501", "the gate cannot run on the base"}));
}

TEST_F(Baseline, AReportIsOfTheCheckoutWhichInCiIsAMerge) {
  begin();
  commit_unchecked("ours.txt", "Fine.\n");
  write("../report", "theirs.txt:1:1: warning: odd [x]\n");
  advance_main("theirs.txt", "Odd.\n");
  ok("git checkout -q main");
  accept_all("--from ../report");
  ok("git push -q --no-verify; git checkout -q topic");
  propose();
  EXPECT_THAT(sh("actions gatehouse ci --from ../report"), exits(0, {"1 finding in the baseline"}));
}

TEST_F(Baseline, NothingIsLostWhenALinterCannotRun) {
  write("a.txt", "TODO one\n");
  begin(grep_gate_);
  accept_all();
  const std::string before = read(".gatehouse.baseline");
  for (const char* gate :
       {"{findings: output, run: nowhere}", "{findings: output, run: 'exit 1'}",
        "{findings: out.sarif, run: 'true'}", "{findings: output, run: 'true', requires: nowhere}",
        "{findings: output, run: 'true', needs: b}, b: {run: 'false'}"}) {
    write(".gatehouse.yaml", concat("version: 1\ngates: {todo: ", gate, "}\n"));
    EXPECT_THAT(sh("gatehouse baseline"), exits(3, {"nothing was written"})) << gate;
    EXPECT_THAT(sh("gatehouse check --all").code, testing::AnyOf(1, 3)) << gate;
  }
  write(".gatehouse.yaml",
        "version: 1\ngates: {todo: {findings: output, run: 'true', requires: nowhere, if-missing: skip}}\n");
  EXPECT_THAT(sh("gatehouse baseline"), exits(0, {"its entries stay"}));
  EXPECT_EQ(read(".gatehouse.baseline"), before);
}

TEST_F(Baseline, ReadsTheFileAsPeopleSaveItAndRefusesADamagedOne) {
  write("a.txt", "TODO one\nTODO two\n");
  begin(grep_gate_);
  accept_all();
  const std::string clean = read(".gatehouse.baseline");
  write(".gatehouse.baseline",
        "\xEF\xBB\xBF" + replace_all(replace_all(clean, "\n", "\r\n\r\n"), "todo/left", "TODO/Left"));
  EXPECT_THAT(sh("gatehouse check --all"), exits(0));
  for (const auto& [text, error] :
       {std::pair(replace_all(clean, "baseline 1", "baseline 2"), "upgrade Gatehouse"),
        {clean + "=======\n", ":5: this is a merge conflict"},
        {clean + "a.txt\n", ":5: this is not"}}) {
    write(".gatehouse.baseline", text);
    EXPECT_THAT(sh("gatehouse check --all"), exits(2, {error}));
    EXPECT_THAT(sh("gatehouse baseline"), exits(2, {error}));
    EXPECT_EQ(read(".gatehouse.baseline"), text);
  }
}

// Every later release must read this file as this one does.
TEST_F(Baseline, OpensFormatOne) {
  write("a.txt", "TODO one\n");
  write("old.cpp", untidy);
  write(".gatehouse.baseline",
        "# gatehouse baseline 1\na.txt todo/left 96a26496a5c12882 unfinished\nold.cpp format/unformatted "
        "c9105c8665c60db0\n");
  begin(grep_gate_);
  EXPECT_THAT(codes("gatehouse check --all"), IsEmpty());
}

TEST_F(Baseline, TakesRuffsSarifAndItsLinesAlike) {
  REQUIRE_PROGRAM("ruff");
  write("a.py", "import os\n");
  begin();
  const std::string lint =
      "ruff check -nq --exit-zero --output-format sarif > ../r.sarif; ruff check -nq --exit-zero "
      "--output-format concise > ../r.txt; ";
  ok(lint);
  EXPECT_THAT(sh("gatehouse check --from ../r.sarif"),
              exits(1, {"lint:ruff: failed", "a.py:1: ", "[ruff/F401]"}));
  accept_all("--from ../r.sarif");
  commit_unchecked("a.py", "import sys\nimport os\n");
  for (const char* report : {"../r.sarif", "ruff=../r.txt", "ruff=- < ../r.txt"}) {
    const Outcome outcome = sh(concat(lint, "gatehouse check --from ", report));
    EXPECT_THAT(outcome, exits(1, {"1 finding in the baseline", "a.py:1: `sys`"}));
    EXPECT_THAT(outcome.output, Not(HasSubstr("`os`")));
  }
  EXPECT_THAT(codes("ruff check -n --output-format full | gatehouse check --from ruff=-"),
              testing::Contains("ruff/F401").Times(1));
  for (const char* form : {"github", "grouped", "junit"}) {
    EXPECT_THAT(sh(concat("ruff check -n --output-format ", form, " | gatehouse baseline --from ruff=-")),
                exits(3, {"not understood"}));
  }
  ok("gatehouse baseline --prune");
  EXPECT_EQ(entries(), "a.py ruff/F401");
  EXPECT_THAT(sh("ruff check -nq --output-format json | gatehouse check --from -"), exits(3, {"not SARIF"}));
  EXPECT_THAT(sh("head -c 99 ../r.sarif | gatehouse baseline --from -"), exits(3, {"damaged"}));
  EXPECT_THAT(sh("gatehouse baseline --from format=../r.txt"), exits(2, {"is a rule"}));
}

TEST_F(Baseline, AFindingAboutAWholeFileSurvivesAnEditOfItsFirstLine) {
  write("a.py", "# Copyright 2025\n");
  write("../report", "a.py:1:1: D100 Missing docstring\n");
  begin();
  accept_all("--from ../report");
  commit_unchecked("a.py", "# Copyright 2026\n");
  EXPECT_THAT(sh("gatehouse check --from ../report"), exits(0, {"1 finding in the baseline"}));
  EXPECT_EQ(ok("gatehouse baseline --from ../report >/dev/null; git status --porcelain"), "");
}

TEST_F(Baseline, ThePackForClangTidyCountsOnlyNewFindings) {
  REQUIRE_PROGRAM("clang-tidy");
  write(".clang-tidy", "Checks: '-*,modernize-use-nullptr'\nHeaderFilterRegex: '.*'\n");
  write("CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.20)\nproject(p CXX)\nfile(GLOB all src/*.cpp)\n"
        "add_library(p ${all})\ntarget_include_directories(p PRIVATE include)\n");
  write("include/p.h", "inline int *none() { return 0; }\n");
  write("src/a.cpp", "#include \"p.h\"\nint *a = 0;\n");
  write("src/b.cpp", "#include \"p.h\"\nstatic_assert(__cplusplus >= 201703, \"as the compiler has it\");\n");
  write("windows/unbuilt.cpp", "#include <windows.h>\n");
  begin("extends: [clang-tidy]");
  accept_all();
  EXPECT_EQ(entries(),
            "include/p.h clang-tidy/modernize-use-nullptr,src/a.cpp clang-tidy/modernize-use-nullptr");
  ok("git push -q --no-verify origin topic:main; git branch -f main; git mv src/a.cpp src/moved.cpp");
  commit_unchecked("src/moved.cpp", "#include \"p.h\"\n// Above.\nint *a = 0;\n");
  EXPECT_THAT(sh("gatehouse check"), exits(0, {"2 findings in the baseline"}));
  commit_unchecked("src/b.cpp", "#include \"p.h\"\nint *b = 0;\n");
  EXPECT_THAT(sh("git push origin topic"), refused("src/b.cpp:2: use nullptr"));
  propose();
  EXPECT_THAT(codes(), ElementsAre("clang-tidy/modernize-use-nullptr"));
  commit_unchecked("src/b.cpp", "int b = ;\n");
  EXPECT_THAT(codes("gatehouse check"), ElementsAre("clang-tidy/clang-diagnostic-error"));
  EXPECT_THAT(codes("gatehouse baseline"), ElementsAre("baseline/compile-error (warn)"));
}

}  // namespace
}  // namespace gatehouse::test
