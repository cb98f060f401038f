// The hooks after the programs have moved, as in an upgrade or with a new virtual environment.

#include "base/shell.hpp"
#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

class Upgrade : public Sandbox {
 protected:
  void SetUp() override {
    start(counting_gate);
    // From here on, no program of the build is on PATH.
    environment().set("PATH", std::string(env_value("PATH")));
  }

  void create_environment(const std::string& name) const {
    ok(concat("mkdir '../", name, "'; touch '../", name, "/pyvenv.cfg'; cp -r ",
              shell_quote(GATEHOUSE_PROGRAMS_DIR), " '../", name, "/bin'"));
  }

  void expect_the_hooks_to_check() const {
    EXPECT_THAT(sh("git commit -q --allow-empty -m " + credited), refused("attribution/ai-trailer"));
    EXPECT_THAT(sh("git commit -q --allow-empty -m Empty"), accepted());
    commit_unchecked("a.txt", "BROKEN\n");
    EXPECT_THAT(sh("git push -q"), refused("gate/failed"));
  }
};

TEST_F(Upgrade, TheHooksOutliveTheirVirtualEnvironment) {
  create_environment("old env");
  ok("UV=uv PATH=\"$SANDBOX/old env/bin:$PATH\" gatehouse install --agent claude; rm -r '../old env'");
  expect_the_hooks_to_check();
  EXPECT_THAT(read(".claude/settings.json"), HasSubstr("/.git/gatehouse-programs/bin/gatehouse-agent-hook"));
  ok("git worktree add -q ../linked; cd ../linked; git commit -q --allow-empty -m Linked");
  const std::string gatehouse = shell_quote(GATEHOUSE_PROGRAMS_DIR "/gatehouse");
  EXPECT_THAT(sh(concat(gatehouse, " install; ", gatehouse, " doctor; ", gatehouse, " uninstall")), exits(0));
  EXPECT_THAT(sh("mv .git/gatehouse-programs/bin/gatehouse-agent-hook ..; " + gatehouse + " doctor"),
              exits(3, {"which is missing [agents/missing-program]"}));
  ok(gatehouse + " uninstall --agent claude; " + gatehouse + " uninstall");
  EXPECT_FALSE(fs::exists(repo() / ".git/gatehouse-programs"));
}

TEST_F(Upgrade, ABuildFromOtherSourcesReusesNoPass) {
  create_environment("other");
  ok(concat("sed -i \"s/$(", shell_quote(GATEHOUSE_SOURCE_DIR "/ci/source-digest"), ")/",
            std::string(40, '0'), "/\" ../other/bin/gatehouse"));
  commit_unchecked("a.txt", "fine\n");
  const std::string check = shell_quote(GATEHOUSE_PROGRAMS_DIR "/gatehouse") + " check";
  ok(concat(check, "; ", check));
  EXPECT_EQ(gate_runs(), 1);
  ok("../other/bin/gatehouse check");
  EXPECT_EQ(gate_runs(), 2);
}

TEST_F(Upgrade, TheProgramsOnPathComeBeforeTheCopy) {
  create_environment("old");
  create_environment("new");
  ok("../old/bin/gatehouse install; rm -r ../old; rm .git/gatehouse-programs/bin/gatehouse-commit-msg");
  EXPECT_THAT(sh("git commit -q --allow-empty -m Empty"), refused("gatehouse-commit-msg is missing"));
  environment().set("PATH", concat(top().native(), "/new/bin:", env_value("PATH")));
  expect_the_hooks_to_check();
}

TEST_F(Upgrade, TheHooksOutliveAWheelThatUvOnlyLinkedTo) {
  ok("wheel=$SANDBOX/cache/gatehouse-1.data; mkdir -p $wheel/data/libexec/gatehouse ../env/bin; cp -r " +
     shell_quote(GATEHOUSE_PROGRAMS_DIR) + R"( $wheel/scripts; touch $wheel/data/libexec/gatehouse/library.so
    ln -s $wheel/scripts/* ../env/bin/; ../env/bin/gatehouse install; rm -r ../cache)");
  expect_the_hooks_to_check();
  EXPECT_TRUE(fs::exists(repo() / ".git/gatehouse-programs/libexec/gatehouse/library.so"));
}

TEST_F(Upgrade, OneCommandRemovesAllHooksWhoseProgramsAreGone) {
  write_script(".git/hooks/pre-push", "echo mine");
  ok("cp -r " + shell_quote(GATEHOUSE_PROGRAMS_DIR) + " ../old; ../old/gatehouse install; rm -r ../old");
  write_script(".git/hooks/commit-msg", "echo another tool");
  ok("cp .git/hooks/pre-push '.git/hooks/pre-push copy'");
  ok(R"sh(eval "$(git commit --allow-empty -m Empty 2>&1 | sed -n 's/^To remove them, run: //p')")sh");
  EXPECT_EQ(ok("ls .git/hooks | grep -v sample"), "commit-msg\npre-push");
  EXPECT_EQ(ok("git commit -q --allow-empty -m Empty; git push -q"), "another tool\nmine");
}

TEST_F(Upgrade, AProgramOfTheRepositoryNeverStandsIn) {
  ok("cp -r " + shell_quote(GATEHOUSE_PROGRAMS_DIR) + " ../old; ../old/gatehouse install; rm -r ../old");
  write_script("gatehouse-pre-commit", "true");
  EXPECT_THAT(sh("PATH=.:$PATH git commit -q --allow-empty -m Empty"),
              refused("gatehouse-pre-commit is missing"));
}

TEST_F(Upgrade, ALauncherWorksThroughALinkAndSaysWhatItLacks) {
  const std::string programs = shell_quote(GATEHOUSE_PROGRAMS_DIR);
  EXPECT_THAT(sh("ln -s " + programs + "/prsize ../bin/size; ../bin/size --version"), exits(0, {"prsize"}));
  EXPECT_THAT(sh("cp " + programs + "/prsize ../bin/; ../bin/prsize"),
              exits(3, {"prsize needs the program gatehouse in the same folder"}));
  EXPECT_THAT(sh("cp " + programs + "/gatehouse-agent-hook ../bin/; ../bin/gatehouse-agent-hook"), exits(2));
}

}  // namespace
}  // namespace gatehouse::test
