// Stacks of local branches.

#include "support/stack_sandbox.hpp"

namespace gatehouse::test {
namespace {

class Stack : public StackSandbox {};

const auto right_order = ElementsAre("a:main", "b:a", "c:b");

TEST_F(Stack, IsFoundFromAnyOfItsBranchesAndOnlyRead) {
  push_stack();
  ok("git checkout -qb other main; slice other; git checkout -q main; slice trunk; git push -q --no-verify");
  const std::string state = "find .git -type f -printf '%p %T@\\n' | sort";
  for (const char* branch : {"a", "b", "c", "--detach c"}) {
    ok(concat("git checkout -q ", branch));
    const std::string before = ok(state);
    EXPECT_THAT(slices(), right_order);
    EXPECT_THAT(problems(), IsEmpty()) << "trunk has moved on, which is not a problem";
    EXPECT_EQ(ok(state), before);
  }
  EXPECT_THAT(slices("stack-check main a origin/b refs/heads/c"), right_order);
  EXPECT_THAT(slices("cd ../remote.git; stack-check a b c"), right_order);
  EXPECT_THAT(slices("stack-check --trunk a b c"), ElementsAre("b:a", "c:b"));
  EXPECT_THAT(sh("git checkout -q main; stack-check"), exits(0, {"there is no stack here"}));
  EXPECT_THAT(sh("stack-check a typo"), exits(2, {"there is no branch 'typo'"}));
  EXPECT_THAT(sh("stack-check --trunk typo a"), exits(3, {"no trunk 'typo'"}));
  EXPECT_THAT(sh("stack-check $(seq 101)"), exits(2, {"up to 100 slices"}));
}

TEST_F(Stack, IsDrawnForATerminalAndForMarkdown) {
  push_stack("a 'b\"];x'");
  EXPECT_THAT(sh("stack-check"),
              exits(0, {"┌─ origin/main  trunk\n", "├─ a            open   1 line\n", "└▶ b\"];x"}));
  EXPECT_THAT(sh("stack-check --format markdown"),
              exits(0, {"| `a` | `open` | `1 line` |", "```mermaid\nflowchart BT\n",
                        "n2[\"b#34;#93;#59;x<br>open, 1 line\"] --> n1\n"}));
}

TEST_F(Stack, ToolsGiveTheParents) {
  push_stack();
  ok("git checkout -q b; git checkout -qb stray; slice stray; git checkout -q b; git reflog expire "
     "--expire=now --all");
  ok("git config git-town-branch.a.parent main; git config git-town-branch.b.parent a; git config "
     "git-town-branch.c.parent b; "
     "git config git-town-branch.deleted.parent b");
  EXPECT_THAT(sh("stack-check"), exits(0, {"3 slices on origin/main, from git-town"}));
  ok("git config git-town-branch.a.parent c");
  EXPECT_THAT(problems(), testing::Contains("c cycle"));
  ok("for name in a b c; do git config --remove-section git-town-branch.$name; done");

  write(".git/machete",
        "\xEF\xBB\xBFmain\r\n\r\n  a PR #1\r\n# remark\r\n    b\r\n      c rebase=no\r\n  other\r\n");
  EXPECT_THAT(slices(), right_order);
  write(".git/machete", "main\n\ta\n\t\tb\n\t\t\tc\n\t\t\tstray\n");
  EXPECT_THAT(problems(), ElementsAre("c fork"));
  write(".git/machete", "main\n a\n  gone\n   b\n");
  EXPECT_THAT(problems(), ElementsAre("gone gap"));
  write(".git/machete", "main\n landed\n  a\n   b\n");
  EXPECT_THAT(problems(), ElementsAre("landed gap (warn)"));

  const std::string state = R"({"schemaVersion": 1, "stacks": [{"trunk": {"branch": "main"}, "branches":
    [{"branch": "old", "pullRequest": {"number": 1, "merged": true}}, {"branch": "a"}, {"branch": "b"}, {"branch": "c"}]}]})";
  ok("rm .git/machete; git worktree add -q ../linked c");
  for (const char* file : {".git/worktrees/linked/gh-stack", ".git/gh-stack"}) {
    write(file, state);
    EXPECT_THAT(slices("cd ../linked; stack-check"), ElementsAre("old=landed", "a:main", "b:a", "c:b"));
    ok(concat("rm ", file));
  }
  write(".git/gh-stack", "{\"stacks\": [");
  EXPECT_THAT(sh("stack-check"), exits(3, {"is not a state file of gh-stack"}));
  EXPECT_THAT(sh("stack-check a b c"), accepted());
}

TEST_F(Stack, AParentThatMovedOnOrWasRewrittenIsStale) {
  push_stack();
  for (const char* change :
       {"slice a more", "echo 'a = 2' > a.py; git commit -qan --amend -m Other",
        "git checkout -q main; slice trunk; git push -q --no-verify; git rebase -q main a"}) {
    ok(concat("git checkout -q a; git branch -f backup; ", change));
    for (const char* command : {"stack-check", "git checkout -q c; stack-check", "stack-check a b c"}) {
      EXPECT_THAT(problems(command), ElementsAre("b stale-parent")) << change << ", then " << command;
    }
    EXPECT_EQ(ok("prsize --head b | grep -o '[0-9]* source lines* added since [a-z]*'"),
              "1 source line added since a")
        << change;
    follow_hint();
    EXPECT_THAT(slices(), right_order);
    EXPECT_THAT(problems(), IsEmpty()) << change;
    ok("git branch -qD backup");
  }
}

TEST_F(Stack, WithoutReflogsOldVersionsAreKnownByTheirCommits) {
  push_stack("a b");
  ok("git checkout -q a; echo 'a = 2' > a.py; git commit -qan --amend --no-edit; git reflog expire "
     "--expire=now --all");
  EXPECT_THAT(problems("stack-check a b"), ElementsAre("b stale-parent"));
  follow_hint("stack-check a b^0");
  EXPECT_THAT(problems("stack-check a HEAD"), IsEmpty());
  follow_hint("stack-check a b");
  EXPECT_EQ(ok("git rev-list --count main..b; cat a.py"), "2\na = 2");
  ok("git checkout -q a; slice a more; git reflog expire --expire=now --all");
  EXPECT_THAT(problems(), ElementsAre("a unclear-order (warn)"));
}

TEST_F(Stack, CanBeCutFromOneBranch) {
  push_stack("whole");
  ok("slice b; slice c; git branch a HEAD~2; git branch b HEAD~1; git branch same-as-whole");
  EXPECT_THAT(slices(), ElementsAre("a:main", "b:a", "whole:b"));
  ok("git checkout -q a; slice a more");
  EXPECT_THAT(problems(), ElementsAre("b stale-parent"));
}

TEST_F(Stack, AnEarlierCopyOfAParentIsNotAFork) {
  push_stack("a b");
  ok("git checkout -q a; git branch friday; slice a more");
  EXPECT_THAT(problems(), ElementsAre("b stale-parent"));
}

TEST_F(Stack, MergingTheParentOrTrunkIsAllowed) {
  push_stack();
  ok("git checkout -q main; slice trunk; git push -q --no-verify; git checkout -q a; slice a more");
  ok("git checkout -q b; git merge -q --no-verify a -m Update; git checkout -q c; git merge -q --no-verify b "
     "main -m Update");
  EXPECT_THAT(slices(), right_order);
  EXPECT_THAT(problems(), IsEmpty());
  EXPECT_EQ(result_of("stack-check")["data"]["slices"][2]["size"], 1) << "trunk's line is not c's";
}

TEST_F(Stack, HasNoForkGapEmptySliceOrWrongOrder) {
  push_stack();
  EXPECT_THAT(problems("stack-check a c"), ElementsAre("c gap"));
  EXPECT_THAT(problems("stack-check b c"), ElementsAre("b gap (warn)"));
  EXPECT_THAT(sh("stack-check b a c"), exits(1, {"stack/order", "`stack-check a b c`"}));
  EXPECT_THAT(problems("stack-check a b a"), ElementsAre("a cycle"));
  EXPECT_THAT(problems("git branch d c; stack-check a b c d"), ElementsAre("d empty"));
  EXPECT_THAT(problems("git checkout -q d; slice d; git revert --no-edit HEAD > /dev/null; stack-check"),
              ElementsAre("d empty"));
  EXPECT_THAT(problems("git checkout -qb unused main; stack-check unused a"), ElementsAre("unused empty"));
  ok("git branch -qD d; git checkout -qb side a; slice side; git checkout -q c");
  EXPECT_THAT(problems("stack-check a b side"), ElementsAre("side fork"));
  EXPECT_THAT(problems(), ElementsAre("b fork"));
  EXPECT_THAT(problems("git checkout -q side; stack-check"), ElementsAre("side fork"));
  follow_hint();
  EXPECT_THAT(slices(), ElementsAre("a:main", "b:a", "c:b", "side:c"));
}

TEST_F(Stack, ReportsADuplicateCommit) {
  push_stack("a b");
  ok("git revert --no-edit a; git checkout -qb c; slice c; git cherry-pick a");
  EXPECT_THAT(problems("stack-check a b c"), ElementsAre("c duplicate-commit"));
  EXPECT_THAT(problems("git commit -qn --amend -m Again; stack-check a b c"), IsEmpty());
  ok("git checkout -qb picked main; GIT_COMMITTER_NAME=Other git cherry-pick a; slice picked");
  EXPECT_THAT(problems("stack-check a picked"),
              ElementsAre("picked stale-parent", "picked duplicate-commit"));
  ok("git checkout -qb mixed main; slice mixed; git cherry-pick a; git merge -q --no-verify a -m Update");
  EXPECT_THAT(problems("stack-check a mixed"), ElementsAre("mixed duplicate-commit"));
  follow_hint("stack-check a mixed");
  EXPECT_EQ(ok("git log --format=%s main..mixed"), "Work on mixed\nWork on a");
}

TEST_F(Stack, ATopThatWasRewrittenAloneTakesItsParentsAlong) {
  push_stack();
  for (const char* change : {"echo 'fix = 1' >> a.py; git commit -qan --fixup a; GIT_SEQUENCE_EDITOR=: git "
                             "rebase -qi --autosquash main",
                             "git checkout -q main; slice trunk; git push -q --no-verify; "
                             "GIT_COMMITTER_DATE='4000000000 +0000' git rebase -q main c"}) {
    ok(concat("git checkout -q b; git branch -qD c; git checkout -qb c; slice c; ", change));
    const std::string top = ok("git rev-parse c");
    EXPECT_THAT(problems(), ElementsAre("c stale-parent")) << change;
    EXPECT_THAT(problems("git checkout -q a; stack-check"), ElementsAre("c stale-parent")) << change;
    follow_hint();
    EXPECT_THAT(problems(), IsEmpty());
    EXPECT_THAT(slices(), right_order);
    EXPECT_EQ(ok("git rev-parse c"), top);
  }
  EXPECT_THAT(ok("git show a:a.py"), HasSubstr("fix"));
}

TEST_F(Stack, NoHintDropsWork) {
  push_stack("a");
  ok("slice moved; git branch b; git reset -q --hard HEAD^; git checkout -q b; slice b");
  EXPECT_THAT(sh("stack-check"), exits(0, {"which was taken out of a"}));
  ok("git checkout -q a; slice a more");
  follow_hint();
  EXPECT_THAT(ok("git ls-tree --name-only b"), HasSubstr("moved.py"));

  ok("git checkout -q a; slice a again; git checkout -q b; git merge -q --no-commit a; echo 'adapt = 1' >> "
     "b.py; git commit -qanm Update");
  ok("git checkout -q a; slice a last");
  EXPECT_THAT(problems(), ElementsAre("b stale-parent"));
  follow_hint();
  EXPECT_THAT(ok("git show b:b.py"), HasSubstr("adapt"));
  EXPECT_THAT(problems(), IsEmpty());
}

TEST_F(Stack, CommitsWithOneDateAndMessageAreToldApart) {
  environment().set("GIT_AUTHOR_DATE", "1700000000 +0000").set("GIT_COMMITTER_DATE", "1700000000 +0000");
  write_script("../bin/edit", "sed -i \"s/^$1$/$2/\" lines.txt; git commit -qanm Change");
  ok("seq 30 > lines.txt");
  push_stack("a");
  ok("edit 1 a1; git checkout -qb b; edit 10 b1; edit 20 b2; git checkout -q a; edit 30 a2");
  follow_hint();
  EXPECT_EQ(ok("git show b:lines.txt | grep '[ab]'"), "a1\nb1\nb2\na2");
}

TEST_F(Stack, AStackThatIsUpdatedByMergesCanBeStaleToo) {
  push_stack();
  ok("git checkout -q main; slice trunk; git push -q --no-verify");
  ok("for pair in a:main b:a c:b; do git checkout -q ${pair%:*}; git merge -q --no-verify ${pair#*:} -m "
     "Update; done; git checkout -q b; slice b more");
  EXPECT_THAT(problems("git checkout -q c; stack-check"), ElementsAre("c stale-parent"));
}

TEST_F(Stack, AReferenceBranchIsNotASlice) {
  push_stack("whole", "rules: {format: off, stack: {not-slices: ['*-ref']}}");
  ok("slice b; git branch a HEAD^; git branch b; slice debug; git checkout -q b; slice fix");
  for (const char* branch : {"b", "whole"}) {
    const std::string command = concat("git checkout -q ", branch, "; stack-check --reference whole");
    EXPECT_THAT(slices(command), ElementsAre("a:main", "b:a"));
    EXPECT_THAT(problems(command), ElementsAre("whole reference-drift (warn)"));
  }
  EXPECT_EQ(ok("git branch -m whole all-ref; git push -q origin a b all-ref :whole"), "");
}

TEST_F(Stack, ARestackLeavesBackupsAloneAndReachesOtherWorktrees) {
  push_stack();
  const std::string backup = ok("git branch kept c; git rev-parse kept");
  ok("git checkout -q a; git worktree add -q '../linked tree' b; slice a more");
  follow_hint();
  EXPECT_THAT(problems(), IsEmpty());
  EXPECT_THAT(slices("git checkout -qb just-made c; stack-check"), right_order);
  EXPECT_EQ(ok("git rev-parse kept"), backup);
}

TEST_F(Stack, TheSameLineInAnotherPlaceIsAnotherChange) {
  const auto text = [](std::string_view in_f, std::string_view in_g) {
    return concat("f\n{\n", in_f, "}\n\n\n\ng\n{\n", in_g, "}\n");
  };
  write("both.txt", text("", ""));
  push_stack("a");
  commit_unchecked("both.txt", text("lock\n", ""));
  ok("git checkout -qb only-lock main; git cherry-pick a; git checkout -q main");
  commit_unchecked("both.txt", text("", "lock\n"));
  EXPECT_THAT(slices("git push -q --no-verify; stack-check only-lock"), ElementsAre("only-lock:main"));
}

TEST_F(Stack, ASliceStaysLandedWithoutItsBranchUntilItIsReverted) {
  push_stack();
  land("a", "squash");
  ok("git push -q --no-verify origin :a; git update-ref refs/kept a; git branch -qD a");
  EXPECT_THAT(problems(), ElementsAre("b landed-parent (warn)"));
  write(".git/machete", "main\n a\n  b\n   c\n");
  EXPECT_THAT(slices(), ElementsAre("a=landed", "b:main", "c:b"));
  EXPECT_THAT(slices("git branch a refs/kept; git checkout -q main; git rm -q a.py tests/test_a.py; git "
                     "commit -qnm Tidy; git push -q --no-verify; stack-check"),
              testing::Contains("a=landed"));
  ok("git commit -qn --amend -m 'Revert it'; git push -qf --no-verify; git push -q --no-verify");
  EXPECT_THAT(slices(), right_order);
}

class Landed : public StackSandbox, public testing::WithParamInterface<std::string> {};

TEST_P(Landed, IsRecognisedWhateverTrunkDidToTheSameFile) {
  write("a.py", "first = 1\n\n\n\n\nlast = 1\n");
  push_stack();
  ok("git checkout -q a; slice a more; $NEW_GIT rebase -q --update-refs a c; git checkout -q main; sed -i "
     "'1s/1/2/' a.py; git commit -qanm Before");
  land("a", GetParam());
  ok("git checkout -q main; echo 'all = 0' > a.py; git commit -qanm After; git push -q --no-verify");
  const std::string command = "stack-check a b c";
  EXPECT_THAT(slices(command), ElementsAre("a=landed", "b:main", "c:b"));
  EXPECT_EQ(result_of(command)["data"]["slices"][0]["landed_by"], GetParam());
  if (GetParam() != "merge") {
    EXPECT_THAT(problems(command), ElementsAre("b landed-parent (warn)"));
    follow_hint(command);
    EXPECT_THAT(slices(command), ElementsAre("a=landed", "b:main", "c:b"));
  }
  EXPECT_THAT(problems(command), IsEmpty());
  EXPECT_THAT(slices("git checkout -q a; slice a late; " + command), testing::Contains("a:main"));
}

INSTANTIATE_TEST_SUITE_P(Stack, Landed, testing::Values("merge", "rebase", "squash"),
                         [](const auto& way) { return way.param; });

TEST_F(Stack, SlicesMayLandTogetherButNotOutOfOrder) {
  push_stack();
  ok("git checkout -q main; git cherry-pick b; git push -q --no-verify");
  EXPECT_THAT(problems("stack-check a b"), ElementsAre("b out-of-order"));
  ok("git reset -q --hard HEAD^; git push -qf --no-verify; git checkout -q b; slice a again");
  land("b", "squash");
  EXPECT_THAT(slices("stack-check a b"), ElementsAre("a=landed", "b=landed"));
}

TEST_F(Stack, AChildMergedIntoItsParentIsReported) {
  push_stack("a b");
  ok("git checkout -q a; git merge -q --no-verify --no-ff b -m Merge");
  EXPECT_THAT(problems(), ElementsAre("b merged-into-parent (warn)"));
  open_pulls({"a", "b"});
  EXPECT_THAT(problems("stack-check --pulls ../pulls.json"), ElementsAre("b merged-into-parent"));
}

TEST_F(Stack, EachSliceIsSmallAndTested) {
  push_stack("a b", "rules: {format: off, size: {limit: 4}}");
  ok("for i in 1 2 3 4 5 6; do slice b $i; done; git checkout -qb c");
  commit_unchecked("c.py", "c = 1\n");
  EXPECT_THAT(problems(), ElementsAre("b too-large (warn)", "c no-tests (warn)"));
  EXPECT_THAT(sh("stack-check --strict"), exits(1, {"adds 7 source lines", "prsize --split"}));
  EXPECT_THAT(problems("stack-check --limit 7"), ElementsAre("c no-tests (warn)"));
}

TEST_F(Stack, NoSliceUsesAFileThatOnlyALaterOneAdds) {
  write("pkg/__init__.py", "def helper(): pass\n");
  write("pkg/grown.py", "x = 1\n");
  write("lib/common.h", "int common();\n");
  write("old.cu", "#include \"version.h\"\n");
  push_stack("a", "rules: {format: off, stack: {tests: off}}");
  write("pkg/use.py",
        "import json\nfrom pkg import helper, grown\n# import pkg.commented\nfrom pkg import later\n");
  write("src/k.cu", "#include <string.h>\n#include \"common.h\"\n\n#include \"tile.cuh\"\n");
  ok("echo 'int more;' >> old.cu; git add -A; git commit -qnm Use; git checkout -qb b; mkdir -p pkg/grown "
     "compat include; git mv pkg/grown.py pkg/grown/__init__.py");
  ok("for file in pkg/{helper,json,commented,later}.py compat/string.h src/common.h include/tile.cuh "
     "version.h; do echo \"// $file\" > $file; done");
  ok("git add -A; git commit -qnm Add");
  EXPECT_THAT(problems(), ElementsAre("a needs-later-file", "a needs-later-file"));
  EXPECT_THAT(sh("stack-check"), exits(1, {"pkg/use.py:4: a uses pkg/later.py, which only b adds",
                                           "src/k.cu:4: a uses include/tile.cuh"}));
}

TEST_F(Stack, BuildNamesTheFirstSliceThatBreaksAndReusesPasses) {
  push_stack("a b", concat("rules: {format: off}\n", counting_gate));
  EXPECT_THAT(sh("stack-check --build"), exits(0, {"build: pass"}));
  EXPECT_EQ(gate_runs(), 2);
  ok("git checkout -qb c; echo BROKEN > c.txt; slice c; git checkout -qb d; rm c.txt; slice d");
  EXPECT_THAT(sh("stack-check --build"), exits(1, {"c is the first slice that breaks gate:build",
                                                   "build: cached", "build: not run", "gate:build: failed"}));
  EXPECT_EQ(gate_runs(), 3);
  for (const char* event : {"pull_request_target", "workflow_run", "issue_comment"}) {
    EXPECT_THAT(sh(concat("GITHUB_EVENT_NAME=", event, " stack-check --build")), exits(2, {"secrets"}));
  }
  write(".gatehouse.yaml", "gates: {unit: {run: 'true', requires: [no-such-program]}}");
  EXPECT_THAT(sh("stack-check --build"), exits(3, {"stack/build-blocked"}));
  EXPECT_THAT(sh("rm .gatehouse.yaml; stack-check --build"), exits(2, {"nothing to run"}));
}

TEST_F(Stack, ASplitSeriesPassesUntilItsCommitsAreMisnumbered) {
  push_stack("whole", "rules: {format: off, size: {limit: 1}}");
  ok("slice b; slice c; prsize --split --apply --prefix part; git checkout -q part-3");
  EXPECT_THAT(slices(), ElementsAre("part-1:main", "part-2:part-1", "part-3:part-2"));
  EXPECT_THAT(problems("stack-check --reference whole"), IsEmpty());
  ok("git commit -qn --amend -m '[2/3] Last'; git checkout -q whole; slice d; git checkout -q part-3");
  EXPECT_THAT(problems("stack-check --reference whole"),
              ElementsAre("part-3 title-order (warn)", "whole reference-drift (warn)"));
}

TEST_F(Stack, MayGoIntoALongLivedBranch) {
  push_stack("develop a b");
  EXPECT_THAT(slices(), ElementsAre("a:develop", "b:a"));
}

TEST_F(Stack, AShallowCloneIsBlocked) {
  push_stack();
  const Outcome outcome =
      sh("cd ..; git clone -q --depth 1 --no-single-branch \"file://$SANDBOX/remote.git\" shallow; cd "
         "shallow; stack-check a b c");
  ASSERT_THAT(outcome, exits(3, {"git fetch --unshallow"}));
  EXPECT_THAT(slices(concat("cd ../shallow; {\n", split(outcome.output, '`').at(1),
                            "\n} &> /dev/null; stack-check a b c")),
              right_order);
}

TEST_F(Stack, PrsizeStartsAtTheParentThatAToolNames) {
  push_stack();
  ok("git reflog expire --expire=now --all");
  write(".git/machete", "main\n  a\n    c\n");
  EXPECT_EQ(result_of("prsize")["data"]["since"], "a");
  write(
      ".git/gh-stack",
      concat(
          R"({"stacks": [{"trunk": {"branch": "main"}, "branches": [{"branch": "a"}, {"branch": "gone", "pullRequest": {"merged": true}},
    {"branch": "c", "base": ")",
          ok("git rev-parse b"), "\"}]}]}"));
  EXPECT_EQ(result_of("prsize")["data"]["counted"], 1);
  EXPECT_EQ(result_of("git checkout -q --detach; GITHUB_BASE_REF=a prsize")["data"]["counted"], 2);
}

TEST_F(Stack, APushIsRefusedOnlyForItsOwnSlices) {
  push_stack("a b c", "rules: {format: off, stack: {}}");
  EXPECT_EQ(ok("slice c more; git push -q origin c c:refs/tags/v1"), "");
  ok("git checkout -q a; slice a unsent; git checkout -q b; slice b more; git checkout -qb experiment; slice "
     "experiment");
  EXPECT_THAT(sh("git push -q origin b"), exits(0, {"c does not contain the tip of b"}))
      << "a's new commit and the experiment are not on the remote";
  EXPECT_THAT(sh("git push -q origin a"), exits(0, {"stack: warning"}));
  ok("git checkout -q b; git branch -qD experiment; slice b again");
  EXPECT_THAT(sh("git push -q origin b"), refused("b does not contain the tip of a"));
  EXPECT_THAT(sh("gatehouse check --only stack"), exits(1, {"stack/stale-parent"}));
  ok("git rebase -q a b; git rebase -q b c");
  EXPECT_THAT(sh("git push -qf --dry-run origin b"), exits(0, {"your own copy is up to date"}));
  EXPECT_THAT(sh("git push -qf --dry-run origin c"), exits(0, {"stack/parent-not-pushed"}));
  EXPECT_EQ(ok("git push -qf origin b c"), "");
  EXPECT_EQ(ok("git checkout -q --orphan pages; git commit -qnm Pages; git push -q origin pages"), "");
}

}  // namespace
}  // namespace gatehouse::test
