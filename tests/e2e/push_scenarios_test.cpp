// Situations at push that hook managers get wrong. docs/hooks.md lists them by these numbers.

#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

class PushScenario : public Sandbox {
 protected:
  /// History on the remote that breaks both rules.
  void publish_bad_history() const {
    commit_unchecked("old.cpp", untidy, credited);
    ok("git push -q --no-verify");
  }
};

TEST_F(PushScenario, DamageInAnotherBranchConcernsOnlyTheSizeRule) {
  start();
  ok("git switch -qc damaged");
  commit_unchecked("one.txt", "one\n");
  commit_unchecked("two.txt", "two\n");
  ok("rm .git/objects/$(git rev-parse HEAD~ | sed 's|..|&/|'); git switch -qc topic main");
  commit_unchecked("a.cpp", untidy);
  EXPECT_THAT(sh("GATEHOUSE_SKIP=size git push -q origin topic"), refused("a.cpp:1"));
  EXPECT_THAT(sh("GATEHOUSE_SKIP=size,format git push -q origin topic"), accepted());
}

TEST_F(PushScenario, AnAnnotatedTagAmongTheRemoteTrackingRefsIsPublished) {
  start();
  ok("git push -q origin main:confirmed; git switch -q --detach");
  commit_unchecked("old.cpp", untidy);
  ok("git tag -am Release v1; git push -q --no-verify origin v1; git switch -qc topic;"
     "git fetch -q origin '+refs/tags/*:refs/remotes/origin/tags/*'");
  commit_unchecked("new.cpp", tidy);
  EXPECT_THAT(sh("git push -q origin topic"), accepted());
}

TEST_F(PushScenario, S07_UncommittedWorkDecidesNothing) {
  start(counting_gate);
  commit_unchecked("a.txt", "BROKEN\n");
  write("a.txt", "fine\n");
  EXPECT_THAT(sh("git push -q"), refused("gate:build: failed"));
  EXPECT_THAT(sh("git add a.txt; git push -q"), refused("gate:build: failed"));
  ok("git commit -qm Mend");
  write("a.txt", "BROKEN\n");
  EXPECT_THAT(sh("git add a.txt; git push -q"), accepted());
}

TEST_F(PushScenario, S08_BrokenBranchIsNotCheckedOut) {
  start(counting_gate);
  ok("git switch -qc broken");
  commit_unchecked("a.txt", "BROKEN\n");
  EXPECT_THAT(sh("git switch -q main; git push -q origin broken"),
              refused("push to refs/heads/broken refused"));
}

TEST_F(PushScenario, S09_EitherOfTwoRefsIsBroken) {
  start(counting_gate);
  ok("git switch -qc broken");
  commit_unchecked("a.txt", "BROKEN\n");
  ok("git switch -q main");
  commit_unchecked("b.txt", "fine\n");
  EXPECT_THAT(sh("git push -q origin broken:a main:z"), refused("push to refs/heads/a refused"));
  EXPECT_THAT(sh("git push -q origin main:a broken:z"), refused("push to refs/heads/z refused"));
  EXPECT_EQ(ok("git -C ../remote.git branch --format='%(refname:short)'"), "main");
}

TEST_F(PushScenario, S10_TreeThatPassedIsNotGatedAgain) {
  start(counting_gate);
  commit_unchecked("a.txt", "fine\n");
  ok("git push -q");
  EXPECT_EQ(ok("git commit -q --amend -m Reworded; git push -qf"), "gatehouse: gate:build passed (cached)");
  ok("git push -q origin main:other; git worktree add -q ../linked; cd ../linked; git push -q origin linked");
  EXPECT_EQ(gate_runs(), 1);
}

TEST_F(PushScenario, S10_TreeSentUncheckedIsGatedOnTheNextBranch) {
  start(concat(counting_gate, "    paths: ['*.txt']"));
  commit_unchecked("a.txt", "BROKEN\n");
  EXPECT_THAT(sh("git push -q --no-verify origin main:first; git push -q origin main:second"),
              refused("gate/failed"));
  EXPECT_THAT(sh("git push -q origin main"), refused("gate/failed"));
  EXPECT_THAT(sh("git push -q --no-verify origin main; git push -q origin main:third"),
              refused("gate/failed"));
}

TEST_F(PushScenario, S16_TrailerArrivesPastTheCommitHooks) {
  start();
  ok("git switch -qc side");
  commit_unchecked("a.txt", "a\n", credited);
  EXPECT_THAT(sh("git push -q origin side"), exits(1, {"attribution/ai-trailer", "`git commit --amend`"}));
  ok("git switch -q main");
  commit_unchecked("b.txt", "b\n");
  EXPECT_THAT(sh("git switch -qc picked; git cherry-pick side; git push -q origin picked"),
              refused("attribution/ai-trailer"));
  ok("git switch -q side; git rebase -q main; git commit -q --allow-empty -m Later");
  EXPECT_THAT(sh("git push -q origin side"), exits(1, {"attribution/ai-trailer", "`git rebase -i "}));
}

TEST_F(PushScenario, S17_NewBranchOverBadHistory) {
  start();
  publish_bad_history();
  ok("git switch -qc topic; echo 'int added;' >> old.cpp; git commit -qam Add");
  EXPECT_THAT(sh("git push -q origin topic"), accepted());
  commit_unchecked("old.cpp", concat(untidy, "int added;\nint  mine;\n"));
  EXPECT_THAT(sh("git push -q origin topic"), refused("old.cpp:3"));
}

TEST_F(PushScenario, S17_MergeOfBadTrunk) {
  write("both.cpp", "int a;\nint b;\nint c;\nint d;\n");
  start();
  ok("git switch -qc topic; echo 'int mine;' >> both.cpp; git commit -qam Mine; git push -qu origin topic; "
     "git switch -q main");
  commit_unchecked("both.cpp", "int  theirs;\nint b;\nint c;\nint d;\n");
  publish_bad_history();
  EXPECT_THAT(sh("git switch -q topic; git merge -q --no-commit main; git commit -q --no-edit; git push -q"),
              accepted());
}

TEST_F(PushScenario, S17_MergeThatAddsItsOwnBadLine) {
  start();
  ok("git switch -qc topic; git commit -q --allow-empty -m Mine; git push -qu origin topic; git switch -q "
     "main");
  publish_bad_history();
  ok("git switch -q topic; git merge -q --no-commit main; echo 'int  evil;' >> old.cpp; git add old.cpp");
  EXPECT_THAT(sh("git commit -q --no-edit"), refused("old.cpp:2"));
  EXPECT_THAT(sh("git commit -q --no-edit --no-verify; git push -q"), refused("old.cpp:2"));
}

TEST_F(PushScenario, S18_DeletionAndEmptyInput) {
  start(counting_gate);
  commit_unchecked("a.txt", "BROKEN\n", credited);
  ok("git push -q --no-verify origin main main:doomed");
  EXPECT_EQ(ok("git push -q origin :doomed; git push -q"), "");
  EXPECT_EQ(gate_runs(), 0);
}

TEST_F(PushScenario, S18_TagsAndNotes) {
  start();
  publish_bad_history();
  ok("git tag -am Old old; git tag -am Blob blob HEAD:old.cpp; git notes add -m Note");
  EXPECT_THAT(sh("git push -q origin old blob refs/notes/commits"), accepted());
  commit_unchecked("a.txt", "a\n", credited);
  EXPECT_THAT(sh("git tag -am New new; git push -q origin new"), refused("push to refs/tags/new refused"));
}

TEST_F(PushScenario, S18_LocalSideIsAnExpression) {
  start();
  commit_unchecked("a.txt", "a\n");
  commit_unchecked("b.txt", "b\n", credited);
  EXPECT_THAT(sh("git push -q origin HEAD:other"), refused("attribution/ai-trailer"));
  EXPECT_THAT(sh("git push -q origin HEAD~1:refs/heads/other"), accepted());
}

TEST_F(PushScenario, S18_ForcePush) {
  start();
  publish_bad_history();
  ok("git commit -q --allow-empty -m First; git push -q");
  EXPECT_THAT(sh("git commit -q --allow-empty --amend -m Second; git push -qf"), accepted());
  EXPECT_THAT(sh("git commit -q --allow-empty --amend -nm " + credited + "; git push -qf"),
              refused("attribution/"));
}

TEST_F(PushScenario, S18_PushToAUrl) {
  start();
  publish_bad_history();
  commit_unchecked("a.txt", "a\n");
  EXPECT_THAT(sh("git push -q \"file://$SANDBOX/remote.git\" main:other"), accepted());
  commit_unchecked("b.cpp", untidy);
  EXPECT_THAT(sh("git push -q \"file://$SANDBOX/remote.git\" main:other"), refused("b.cpp:1"));
}

TEST_F(PushScenario, S18_NoRemoteTrackingBranches) {
  start();
  publish_bad_history();
  ok("git remote remove origin; git init -q --bare ../empty.git");
  commit_unchecked("a.txt", "a\n");
  EXPECT_THAT(sh("git push -q ../remote.git main:other"), accepted());
  EXPECT_THAT(sh("git push -q ../empty.git main"), refused("attribution/ai-trailer"));
  commit_unchecked("b.cpp", untidy);
  EXPECT_THAT(sh("git push -q ../remote.git main:third"), refused("b.cpp:1"));
}

TEST_F(PushScenario, S18_RemoteTipIsUnknownHere) {
  start();
  publish_bad_history();
  ok("git clone -q ../remote.git ../other; cd ../other; git commit -q --allow-empty -m Theirs; git push -q");
  commit_unchecked("a.txt", "a\n", credited);
  EXPECT_THAT(sh("git push -qf"), refused("commit " + ok("git rev-parse --short=10 HEAD")));
  EXPECT_THAT(sh("git commit -q --amend -m Mine; git push -qf"), accepted());
}

TEST_F(PushScenario, S19_GateRunsGitFromALinkedWorktree) {
  start(R"(gates:
  build:
    when: [commit, push]
    run: |
      if env | grep ^GIT_; then exit 1; fi
      git config core.bare true; git tag from-gate; git branch from-gate
      cd `mktemp -d`; git init -q; echo x > stray; git add stray; git commit -qm Stray)");
  ok("git worktree add -q ../linked");
  const std::string before = ok("cat .git/config; git tag");
  EXPECT_THAT(sh("cd ../linked; echo a > a; git add a; git commit -qm A; echo b > a; git commit -qam B"),
              accepted());
  EXPECT_THAT(sh("cd ../linked; rm -r ~/.cache/gatehouse/entries-v1; git push -q origin linked"),
              exits(0, {" s)"}));
  EXPECT_EQ(ok("cat .git/config; git tag"), before);
  EXPECT_EQ(ok("cd ../linked; git log --format=%s; git ls-files; git status -s; git worktree list | wc -l"),
            "B\nA\nStart\n.clang-format\n.gatehouse.yaml\na\n2");
}

TEST_F(PushScenario, S20_FileWasNeverAdded) {
  start("gates: {build: {run: c++ -fsyntax-only main.cpp}}");
  write("needed.h", "int f();\n");
  commit_unchecked("main.cpp", "#include \"needed.h\"\n");
  EXPECT_THAT(sh("git push -q"), refused("needed.h"));
  EXPECT_THAT(sh("git add needed.h; git commit -qm Add; git push -q"), accepted());
  EXPECT_THAT(sh("git rm -q --cached needed.h; git commit -qm Drop; git push -q"), refused("needed.h"));
}

TEST_F(PushScenario, S22_TwoPushesAtOnce) {
  start("gates: {build: {run: 'sleep 0.5; ! grep BROKEN a.txt'}}");
  commit_unchecked("a.txt", "fine\n");
  ok("git switch -qc broken");
  commit_unchecked("a.txt", "BROKEN\n");
  EXPECT_EQ(ok(R"(git push -q origin main 2>/dev/null & good=$!
    git push -q origin broken 2>/dev/null & bad=$!
    wait $good && echo good passed; wait $bad || echo bad refused)"),
            "good passed\nbad refused");
}

TEST_F(PushScenario, S22_FullDisk) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "ThreadSanitizer writes a file before main() starts";
#endif
  start(counting_gate);
  commit_unchecked("a.txt", "BROKEN\n");
  write("a.cpp", untidy);
  ok("git add a.cpp");
  // A file size limit makes every write fail, as a full disk does, and needs no privileges.
  const std::string ref = "echo main $(git rev-parse HEAD) refs/heads/main $(git rev-parse HEAD^)";
  EXPECT_THAT(sh("ulimit -f 0; " + ref + " | .git/hooks/pre-push origin url"),
              exits(3, {"cannot write", "have space"}));
  EXPECT_THAT(sh("ulimit -f 0; .git/hooks/pre-commit"), exits(3, {"cannot write"}));
  EXPECT_THAT(sh("git push -q"), refused("gate/failed"));
  EXPECT_THAT(sh("git commit -qm Add"), refused("format/unformatted"));
}

TEST_F(PushScenario, S22_DamagedCache) {
  start(counting_gate);
  commit_unchecked("a.txt", "fine\n");
  ok("git push -q; find ~/.cache/gatehouse -type f -exec truncate -s 7 {} +");
  EXPECT_THAT(sh("git push -q origin main:other"), accepted());
  EXPECT_EQ(gate_runs(), 2);
  commit_unchecked("a.txt", "BROKEN\n");
  EXPECT_THAT(sh("find ~/.cache/gatehouse -type f -exec truncate -s 0 {} +; git push -q"),
              refused("gate/failed"));
}

TEST_F(PushScenario, AHugeChangeIsSizedInBatchesToTheSameTotal) {
  ok(R"(mkdir folder; seq 40 | sed 's/.*/value_& = &/' > old.py; seq 9 > renamed.py; echo 'x = 1' > folder/a.py)");
  start("extends: []\nrules: {size: {level: error, exclude: ['*7.py']}}");
  ok(R"(git switch -qc topic; git mv renamed.py 'other*.py'; head -20 old.py > zz.py; sed -i 1,20d old.py
    git rm -qr folder; echo 'y = 2' > folder; mkdir a-folder-with-a-long-name; cd a-folder-with-a-long-name
    seq 5100 | awk '{ print "x = " $1 > ($1 ".py"); close($1 ".py") }'; git add -A; git commit -qnm Add)");
  const std::string total =
      "4590 source lines added since origin/main; the limit is 500; the policy leaves out 510 files";
  EXPECT_THAT(sh("prsize"), exits(1, {total}));
  EXPECT_THAT(sh("git push -q origin topic"), refused(total));
}

TEST_F(PushScenario, EachBranchIsCheckedAgainstItsOwnPolicy) {
  write("shared.yaml", "rules: {}\n");
  start("extends: [shared.yaml]");
  ok("git switch -qc a; git commit -qn --allow-empty -m Marked; git switch -qc b main");
  commit_unchecked("shared.yaml", "rules: {banned-terms: {terms: [marked]}}\n", "Marked");
  ok("git switch -qc c main; git commit -qn --allow-empty -m 'Marked too'");
  const Outcome push = sh("git push -q origin a b c");
  EXPECT_THAT(push, refused("push to refs/heads/b refused"));
  EXPECT_THAT(push.output, Not(HasSubstr("refs/heads/c refused")));
}

TEST_F(PushScenario, ManyBranchesShareTheirGitProcesses) {
  start();
  ok(R"(for n in $(seq 20); do
      git switch -qc b$n main; echo $n > $n.txt; git add .; git commit -qnm Add
    done; git switch -q main)");
  const auto count_git = [this](const std::string& refs) {
    return std::stoi(
        ok(concat("rm -rf ../trace ../home/.cache; GIT_TRACE=$SANDBOX/trace git push -qn origin ", refs,
                  "; grep -c 'built-in: git' ../trace")));
  };
  // Two threads may each need a process of the same kind.
  EXPECT_LE(count_git("--all"), count_git("b1") + 2);
  ok("git switch -q b7; git commit -qn --amend -m " + credited);
  EXPECT_THAT(sh("git push -q --all origin"), refused("push to refs/heads/b7 refused"));
}

TEST_F(PushScenario, ManyBranchesWithoutAPolicyReadTrunksOnce) {
  start();
  ok(R"(git switch -qc old; git rm -q .gatehouse.yaml; git commit -qnm Old
    for n in $(seq 8); do git switch -qc b$n old; echo $n > $n.txt; git add .; git commit -qnm Add; done
    GIT_TRACE=$SANDBOX/trace git push -qn --all origin)");
  EXPECT_LE(std::stoi(ok("grep -c 'built-in: git for-each-ref' ../trace")), 2);
}

}  // namespace
}  // namespace gatehouse::test
