#include "base/shell.hpp"
#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

class Install : public Sandbox {
 protected:
  void SetUp() override {
    start();
    ok("gatehouse uninstall");
  }

  /// A hook that notes the name it was called by, its arguments and its input.
  void write_recorder(const std::string& path) const {
    write_script(path, R"({ basename "$0"; printf '[%s]\n' "$@"; cat; } >> "$SANDBOX/calls")");
  }

  /// What the other hooks see of one commit and one push. Repeating it gives the same text.
  std::string calls_of_commit_and_push() const {
    return ok(
        R"(rm -f ../calls; export GIT_AUTHOR_DATE='2020-01-01 00:00Z' GIT_COMMITTER_DATE='2020-01-01 00:00Z'
      git commit -q --allow-empty -m Recorded; git push -q --dry-run origin main main:second
      git reset -q --soft HEAD^; cat ../calls)");
  }

  std::string installed_state() const {
    return ok(
        "git config --local -l; find .git/*hooks* -type f -exec cksum {} + -o -type l -printf "
        "'%p %l\\n' 2>/dev/null | sort");
  }

  Outcome credited_commit(const std::string& folder = ".") const {
    return sh(concat("git -C ", folder, " commit -q --allow-empty -m ", credited));
  }
};

TEST_F(Install, S11_EarlierHooksGetTheSameCallsAndComeBack) {
  for (const char* name : {"pre-commit", "commit-msg", "pre-push", "post-commit"}) {
    write_recorder(concat(".git/hooks/", name));
  }
  const std::string calls = calls_of_commit_and_push();
  const std::string before = installed_state();
  ok("gatehouse install");
  EXPECT_THAT(calls, HasSubstr("refs/heads/second"));
  EXPECT_EQ(calls_of_commit_and_push(), calls);
  EXPECT_THAT(credited_commit(), refused("attribution/"));
  ok("gatehouse uninstall");
  EXPECT_EQ(installed_state(), before);
}

TEST_F(Install, S11_HooksPathOfAnotherManager) {
  for (const char* name : {"pre-commit", "prepare-commit-msg", "pre-push"}) {
    write_recorder(concat(".husky/", name));
  }
  ok("git add .husky; git commit -qm Husky; git config core.hooksPath .husky; git worktree add -q ../linked");
  const std::string calls = calls_of_commit_and_push();
  const std::string before = installed_state();
  ok("gatehouse install; gatehouse install");
  EXPECT_EQ(calls_of_commit_and_push(), calls);
  EXPECT_THAT(credited_commit(), refused("attribution/"));
  EXPECT_THAT(credited_commit("../linked"), refused("attribution/"));
  EXPECT_EQ(ok("git status --porcelain --ignored"), "");
  ok("gatehouse uninstall");
  EXPECT_EQ(installed_state(), before);
}

TEST_F(Install, S11_LfsObjectsAreUploadedWhicheverCameFirst) {
  REQUIRE_PROGRAM("git-lfs");
  const std::string push_one =
      "head -c 99 /dev/urandom > big.bin; git add -A; git commit -qm Big; git push -q;"
      "find ../remote.git/lfs/objects -type f | wc -l";
  ok("git lfs install --local; git lfs track '*.bin'; gatehouse install");
  EXPECT_THAT(ok(push_one), testing::EndsWith("1"));
  ok("gatehouse uninstall; grep -q 'lfs pre-push' .git/hooks/pre-push; rm .git/hooks/pre-push; gatehouse "
     "install");
  EXPECT_THAT(ok(push_one), testing::EndsWith("2"));
  ok("mv .git/lfs ../storage; git config lfs.storage \"$SANDBOX/storage\"");
  EXPECT_THAT(ok(push_one), testing::EndsWith("3"));
}

TEST_F(Install, EarlierHookCanStillRefuse) {
  write_script(".git/hooks/pre-commit", "echo no from before; exit 1");
  write_script(".git/hooks/pre-push", "echo no from before; exit 1");
  ok("gatehouse install");
  EXPECT_THAT(sh("git commit -q --allow-empty -m Empty"), refused("no from before"));
  EXPECT_THAT(sh("git push -q origin main:other"), refused("no from before"));
}

TEST_F(Install, EarlierHookFindsItsNeighboursAndLinkTarget) {
  write_script("scripts/dispatch", "exec \"$0.d/first\"");
  write_script(".git/hooks/pre-commit.d/first", "echo neighbour ran");
  ok("ln -s ../../scripts/dispatch .git/hooks/pre-commit; gatehouse install");
  EXPECT_EQ(ok("git commit -q --allow-empty -m Empty"), "neighbour ran");
  EXPECT_EQ(ok("gatehouse uninstall >/dev/null; readlink .git/hooks/pre-commit"), "../../scripts/dispatch");
}

TEST_F(Install, HooksThatAreLinksToOneAnotherKeepWorking) {
  write_recorder(".git/hooks/pre-commit");
  ok("cd .git/hooks; ln -s pre-commit commit-msg; ln -s \"$PWD/pre-commit\" post-commit");
  const std::string calls = calls_of_commit_and_push();
  const std::string before = installed_state();
  ok("gatehouse install");
  EXPECT_EQ(calls_of_commit_and_push(), calls);
  EXPECT_THAT(credited_commit(), refused("attribution/"));
  ok("gatehouse uninstall");
  EXPECT_EQ(installed_state(), before);
}

TEST_F(Install, LosesNoHookThatWasPutIntoItsOwnFolder) {
  ok("git config core.hooksPath .husky; gatehouse install");
  write_script(".git/gatehouse-hooks/post-commit", "echo still here");
  write_script(".git/gatehouse-hooks/commit-msg", "echo saved");
  EXPECT_THAT(sh("gatehouse install"), exits(0, {"move it to .husky/commit-msg"}));
  EXPECT_EQ(ok("git commit -q --allow-empty -m Empty; .git/gatehouse-hooks/commit-msg.replaced-1"),
            "still here\nsaved");
}

TEST_F(Install, IsIdempotent) {
  write_recorder(".git/hooks/pre-push");
  ok("gatehouse install");
  const std::string once = installed_state();
  ok("gatehouse install");
  EXPECT_EQ(installed_state(), once);
}

TEST_F(Install, LosesNoHookWhenAnotherToolOverwritesOurs) {
  write_script(".git/hooks/pre-commit", "echo first");
  ok("gatehouse install");
  write_script(".git/hooks/pre-commit", "echo second");
  EXPECT_THAT(sh("gatehouse doctor"), exits(3, {"hooks/not-installed"}));
  EXPECT_THAT(sh("gatehouse install"), exits(0, {"pre-commit.replaced-1"}));
  EXPECT_EQ(ok("git commit -q --allow-empty -m Empty; .git/hooks.kept/pre-commit.replaced-1"),
            "second\nfirst");
}

TEST_F(Install, ChainedLefthookDoesNotEvictOurScripts) {
  REQUIRE_PROGRAM("lefthook");
  const std::string before = ok("ls .git/hooks");
  write("lefthook.yml",
        "pre-commit: {commands: {a: {run: echo first}}}\ncommit-msg: {commands: {b: {run: 'true'}}}\n");
  ok("lefthook install; gatehouse install; sed -i s/first/second/ lefthook.yml; touch -d '+1 minute' "
     "lefthook.yml; git add -A");
  EXPECT_THAT(credited_commit(), exits(1, {"second", "attribution/"}));
  EXPECT_THAT(
      sh("lefthook install; gatehouse install; lefthook install; gatehouse install; gatehouse doctor"),
      accepted());
  EXPECT_EQ(ok("(gatehouse uninstall; lefthook uninstall) >/dev/null; ls .git/hooks"), before);
}

TEST_F(Install, LeavesAGlobalHooksFolderAlone) {
  write_script("../home/hooks/pre-commit", "echo global ran");
  ok("git config --global core.hooksPath '~/hooks'");
  const std::string before = ok("cat ~/.gitconfig ~/hooks/*; git config --local -l");
  ok("gatehouse install");
  EXPECT_THAT(credited_commit(), exits(1, {"global ran", "attribution/"}));
  ok("gatehouse uninstall");
  EXPECT_EQ(ok("cat ~/.gitconfig ~/hooks/*; git config --local -l"), before);
}

TEST_F(Install, LeavesALinkedHooksFolderAlone) {
  write_script("tracked/pre-commit", "echo tracked ran");
  ok("git add tracked; git commit -qm Hooks; rm -r .git/hooks; ln -s ../tracked .git/hooks; gatehouse "
     "install");
  EXPECT_THAT(credited_commit(), exits(1, {"tracked ran", "attribution/"}));
  EXPECT_EQ(ok("git status --porcelain"), "");
}

TEST_F(Install, CoversEveryWorktree) {
  ok(R"(git worktree add -q ../before; git worktree add -q ../own
    git config extensions.worktreeConfig true; git -C ../own config --worktree core.hooksPath /nowhere
    (cd ../before; gatehouse install); git worktree add -q ../after)");
  for (const char* folder : {".", "../before", "../own", "../after"}) {
    EXPECT_THAT(credited_commit(folder), refused("attribution/")) << folder;
  }
  EXPECT_EQ(ok("gatehouse uninstall >/dev/null; git -C ../own config core.hooksPath"), "/nowhere");
}

TEST_F(Install, HooksPathWritesScriptsThatCanBeShared) {
  write_script(".git/hooks/post-commit", "echo earlier ran");
  ok("gatehouse install; gatehouse install --hooks-path .githooks/");
  EXPECT_EQ(ok("git config core.hooksPath"), ".githooks");
  EXPECT_EQ(ok("git add .githooks; git commit -qm Hooks; git push -q"), "earlier ran");
  EXPECT_THAT(sh("grep -r -e \"$SANDBOX\" -e " + shell_quote(GATEHOUSE_PROGRAMS_DIR) + " .githooks"),
              exits(1));
  EXPECT_THAT(credited_commit(), refused("attribution/"));
  EXPECT_EQ(ok("gatehouse install >/dev/null; git config core.hooksPath; git status --porcelain"),
            ".githooks");

  ok("git clone -q ../remote.git ../teammate; git -C ../teammate config core.hooksPath .githooks");
  EXPECT_THAT(credited_commit("../teammate"), refused("attribution/"));
  write_script("../teammate/gatehouse-pre-commit", "true");
  EXPECT_THAT(
      sh("cd ../teammate; " + only_on_path("git") + "; PATH=$SANDBOX/few git commit --allow-empty -m Empty"),
      refused("gatehouse-pre-commit on PATH is missing"));
  EXPECT_EQ(ok("gatehouse uninstall >/dev/null; git status --porcelain; git config core.hooksPath || true"),
            "");
  EXPECT_THAT(credited_commit(), accepted());
}

TEST_F(Install, HooksPathRefusesAFolderThatIsNotItsToWrite) {
  write_script(".husky/pre-commit", "true");
  EXPECT_THAT(sh("gatehouse install --hooks-path .husky"),
              exits(2, {".husky/pre-commit is not Gatehouse's"}));
  EXPECT_THAT(sh("gatehouse install --hooks-path ../elsewhere"), exits(2, {"not in the working tree"}));
  EXPECT_EQ(ok("ls .husky; git config core.hooksPath || true"), "pre-commit");
}

TEST_F(Install, UninstallKeepsAFileThatHasReplacedTheHooksFolder) {
  ok("gatehouse install --hooks-path .githooks; rm -r .githooks");
  write(".githooks", "mine\n");
  ok("gatehouse uninstall");
  EXPECT_EQ(read(".githooks"), "mine\n");
}

TEST_F(Install, NoVerifyAndSkipWork) {
  ok("gatehouse install");
  commit_unchecked("a.cpp", untidy, credited);
  EXPECT_THAT(sh("GATEHOUSE_SKIP=format git push -q"), exits(1, {"format: skipped", "attribution: failed"}));
  EXPECT_THAT(sh("GATEHOUSE_SKIP=formt git push -q"), refused("did you mean 'format'?"));
  EXPECT_THAT(sh("GATEHOUSE_SKIP=format,attribution gatehouse check"), exits(1));
  EXPECT_THAT(sh("GATEHOUSE_SKIP='format, attribution' git push -q"),
              exits(0, {"skipped by GATEHOUSE_SKIP"}));
}

}  // namespace
}  // namespace gatehouse::test
