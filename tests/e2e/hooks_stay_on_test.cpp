// Whatever happens to a checkout, the policy applies or the user is told.

#include "base/shell.hpp"
#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

class HooksStayOn : public Sandbox {
 protected:
  Outcome credited_commit(const std::string& folder = ".") const {
    return sh(concat("git -C ", folder, " commit -q --allow-empty -m ", credited));
  }

  Outcome untidy_commit() const {
    write("a.cpp", untidy);
    return sh("git add a.cpp; git commit -qm Add");
  }
};

TEST_F(HooksStayOn, AfterTheRepositoryIsMovedOrCopied) {
  start();
  set_up_husky();
  write(".husky/pre-commit", "echo husky ran\n");
  ok("gatehouse install; git worktree add -q ../linked; cp -r . '../co[p]y'; mv ../repo ../moved");
  move_to("moved");
  ok("git worktree repair");
  EXPECT_THAT(credited_commit("../linked"), refused("attribution/"));
  EXPECT_THAT(credited_commit(), exits(1, {"husky ran", "attribution/"}));
  EXPECT_THAT(sh("gatehouse doctor"), accepted());
  move_to("co[p]y");
  ok("rm -r ../moved ../linked; git worktree prune");
  EXPECT_THAT(credited_commit(), refused("attribution/"));
  EXPECT_THAT(ok("git config core.hooksPath"), HasSubstr("/co[p]y/.git/"));
}

TEST_F(HooksStayOn, UnderASparseCheckout) {
  write("config/team.yaml", "rules: {patterns: {ban: {no-debug: breakpoint}}, subject: {max-length: 9}}\n");
  write("src/a.py", "x = 1\n");
  start("extends: [recommended, config/team.yaml]");
  for (const char* patterns : {"--cone --sparse-index src", "--no-cone /src/"}) {
    ok(concat("git reset -q --hard; git sparse-checkout set ", patterns, "; test ! -e config"));
    EXPECT_THAT(sh("echo 'y = 2' >> src/a.py; git commit -qam Fine"), accepted());
    EXPECT_THAT(sh("git commit -q --allow-empty -m 'Far too long'"), refused("subject/too-long"));
    EXPECT_THAT(sh("echo 'breakpoint()' >> src/a.py; git commit -qam Debug"), refused("patterns/no-debug"));
  }
  EXPECT_THAT(sh("gatehouse init"), exits(2, {"exists already"}));
}

TEST_F(HooksStayOn, AfterHuskySetsItsPathAgainOrForTheFirstTime) {
  start();
  write(".husky/pre-commit", "echo husky ran\n");
  ok("git add -A");
  for (int install = 0; install < 2; ++install) {
    set_up_husky();
    EXPECT_THAT(credited_commit(), exits(1, {"husky ran", "attribution/"}));
  }
  EXPECT_EQ(ok("gatehouse uninstall > /dev/null; git config core.hooksPath"), ".husky/_");
}

TEST_F(HooksStayOn, AfterLefthookInstallsItselfAgain) {
  REQUIRE_PROGRAM("lefthook");
  write("lefthook.yml",
        "pre-commit: {commands: {a: {run: echo theirs}}}\ncommit-msg: {commands: {b: {run: 'true'}}}\n"
        "pre-push: {commands: {c: {run: 'true'}}}\n");
  start();
  ok("lefthook install");
  EXPECT_THAT(credited_commit(), refused("attribution/"));
  ok("lefthook install");
  EXPECT_THAT(untidy_commit(), exits(1, {"theirs", "format/unformatted"}));
  ok("git reset -q --hard; lefthook uninstall; rm .git/hooks/pre-commit");
  EXPECT_THAT(untidy_commit(), refused("format/unformatted"));
}

TEST_F(HooksStayOn, OrTheUserIsToldAfterAPushThatNothingChecked) {
  start();
  commit_unchecked("a.cpp", untidy);
  write_script(".git/hooks/pre-push", "true");
  EXPECT_THAT(sh("git push -q origin main:topic"),
              exits(0, {"replaced or removed the hook pre-push", "was not checked"}));
  EXPECT_THAT(sh("git push -q origin main"), refused("format/unformatted"));
}

TEST_F(HooksStayOn, AfterAToolWritesIntoItsPrivateFolder) {
  start();
  ok("git config core.hooksPath .theirs; gatehouse install");
  write_script(".git/gatehouse-hooks/pre-commit", "true");
  EXPECT_THAT(untidy_commit(), exits(1, {"another tool had replaced", "format/unformatted"}));
}

TEST_F(HooksStayOn, AfterPreCommitInstallsItselfAgain) {
  REQUIRE_PROGRAM("pre-commit");
  write(".pre-commit-config.yaml",
        "repos: [{repo: local, hooks: [{id: a, name: theirs, entry: 'true', language: system, always_run: "
        "true}]}]\n");
  start();
  for (const char* command : {"pre-commit install", "pre-commit install", "pre-commit install --overwrite"}) {
    ok(command);
    EXPECT_THAT(sh("git commit -q --allow-empty -m Empty"), exits(0, {"theirs"})) << command;
    EXPECT_THAT(untidy_commit(), exits(1, {"theirs", "format/unformatted"})) << command;
    ok("git reset -q --hard");
  }
}

TEST_F(HooksStayOn, AndCommitsWorkWhilePreCommitOrPrekIsBeingReplaced) {
  REQUIRE_PROGRAM("pre-commit");
  REQUIRE_PROGRAM("prek");
  write(".pre-commit-config.yaml",
        "repos: [{repo: local, hooks: [{id: a, name: a, entry: sh -c 'echo >> ../runs', language: system, "
        "always_run: true, stages: [pre-push]}]}]\n");
  start();
  ok("gatehouse uninstall; pre-commit install -t pre-push; echo '# another copy' >> .git/hooks/pre-push");
  EXPECT_THAT(sh("gatehouse install"), exits(0, {"runs twice", "hooks.kept/pre-push"}));
  ok("git commit -q --allow-empty -m One; pre-commit install -t pre-push");
  EXPECT_THAT(sh("git push -q"), accepted());
  EXPECT_EQ(read("../runs"), "\n");
  for (const std::string manager : {"pre-commit", "prek"}) {
    ok(manager + " install; git rm -q --ignore-unmatch .pre-commit-config.yaml");
    EXPECT_THAT(sh("echo a >> a.txt; git add a.txt; git commit -qm Edit"), exits(0)) << manager;
  }
  EXPECT_THAT(untidy_commit(), exits(1, {"format/unformatted"}));
}

TEST_F(HooksStayOn, DoctorStartsEachHookAndRunsNoOtherOne) {
  start();
  write_script(".git/hooks/pre-push", "touch $SANDBOX/ran");
  ok("gatehouse install; gatehouse doctor; test ! -e ../ran");
  EXPECT_THAT(sh("GATEHOUSE_PROBE=1 git commit -q --allow-empty -m Empty"), refused("nothing was checked"));
  EXPECT_THAT(sh("sed -i '3i exit 0' .git/hooks/commit-msg; gatehouse doctor"),
              exits(3, {"commit-msg does not reach"}));
}

TEST_F(HooksStayOn, DoctorDoesNotBelieveAManagerThatWouldNotCallIt) {
  start();
  ok("gatehouse uninstall");
  set_up_husky();
  ok("for hook in pre-commit commit-msg pre-push; do echo \"gatehouse-$hook\" > .husky/$hook; done; "
     "gatehouse doctor");
  EXPECT_THAT(sh("HUSKY=0 gatehouse doctor"), exits(3, {"hooks/not-installed"}));
  for (const char* script : {"# gatehouse-pre-push\n", "exit 0\ngatehouse-pre-push\n"}) {
    write(".husky/pre-push", script);
    EXPECT_THAT(sh("gatehouse doctor"), exits(3, {"pre-push hook"})) << script;
  }
}

TEST_F(HooksStayOn, APushHookThatIsGivenNoRefsBlocks) {
  start();
  EXPECT_THAT(sh("gatehouse-pre-push origin url < /dev/null"), exits(3, {"use_stdin"}));
}

TEST_F(HooksStayOn, ScriptsOfFormatOneKeepWorkingAndAreReplaced) {
  start();
  ok("gatehouse uninstall; mkdir .git/gatehouse-hooks; git config gatehouse.replacedHooksPath .theirs; "
     "for key in core gatehouse; do git config $key.hooksPath $PWD/.git/gatehouse-hooks; done");
  write_script(".theirs/pre-commit", "echo theirs ran");
  for (const char* hook : {"pre-commit", "commit-msg", "pre-push"}) {
    write_script(concat(".git/gatehouse-hooks/", hook),
                 concat("# Written by Gatehouse (hook format 1). `gatehouse uninstall` removes it.\nexec ",
                        shell_quote(GATEHOUSE_PROGRAMS_DIR), "/gatehouse-", hook, " \"$@\""));
  }
  EXPECT_THAT(credited_commit(), refused("attribution/"));
  EXPECT_THAT(sh("gatehouse doctor"), exits(0, {"hooks/old-scripts"}));
  ok("gatehouse install");
  EXPECT_THAT(credited_commit(), exits(1, {"theirs ran", "attribution/"}));
  EXPECT_EQ(ok("gatehouse uninstall > /dev/null; git config core.hooksPath"), ".theirs");
}

}  // namespace
}  // namespace gatehouse::test
