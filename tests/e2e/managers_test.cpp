// Gatehouse called by other hook managers, through the snippets of docs/managers.md.

#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

class Managers : public Sandbox {
 protected:
  void SetUp() override {
    start(counting_gate);
    ok("gatehouse uninstall");
  }

  static std::string snippet_with(std::string_view word) {
    const std::string page = read_file(GATEHOUSE_SOURCE_DIR "/docs/managers.md").value();
    for (const Views& block : Pattern("(?s)```\\w+\n(.*?)```").all_groups(page)) {
      if (contains(block.front(), word)) {
        return std::string(block.front());
      }
    }
    throw std::runtime_error(concat("no snippet has ", word));
  }

  void write_pre_commit_config() const {
    const std::string commit =
        ok(concat("git init -q ../hooks; cd ../hooks; source=", shell_quote(GATEHOUSE_SOURCE_DIR), R"(
          cp -r "$source"/{.pre-commit-hooks.yaml,CMakeLists.txt,ci,cmake} .
          for folder in hooks kernels-check rules src; do mkdir $folder; touch $folder/file; done
          git add -A; git commit -qm Hooks; git rev-parse HEAD)"));
    publish_release(top() / "hooks", ok("../hooks/ci/source-digest"));
    write(".pre-commit-config.yaml",
          replace_all(replace_all(snippet_with("repos:"), "https://github.com/OWNER/gatehouse",
                                  (top() / "hooks").native()),
                      "COMMIT", commit));
  }

  void expect_the_usual_verdicts() const {
    ok("git add -A; git commit -qm 'Add the hooks'; git push -q");
    EXPECT_THAT(sh("gatehouse doctor"),
                exits(0, {"with a hook manager calling pre-commit, commit-msg, pre-push"}));

    write("a.cpp", untidy);
    EXPECT_THAT(sh("git add a.cpp; git commit -qm Add"), refused("format/unformatted"));
    EXPECT_THAT(sh("gatehouse fix; git commit -qm " + credited), refused("attribution/ai-trailer"));
    EXPECT_THAT(sh("git commit -qm Add; git push -q"), accepted());

    ok("git switch -qc topic");
    commit_unchecked("a.txt", "BROKEN\n");
    write("a.txt", "fixed, but not committed\n");
    EXPECT_THAT(sh("git push -q origin topic"), refused("gate/failed"));
    EXPECT_EQ(read("a.txt"), "fixed, but not committed\n");
    EXPECT_THAT(sh("git commit -qa --amend --no-edit; git push -q origin topic"), accepted());

    const size_t runs = gate_runs();
    commit_unchecked("b.txt", "b\n", credited);
    EXPECT_THAT(sh("git push -q origin topic"), refused("attribution/ai-trailer"));
    EXPECT_THAT(sh("git commit -q --amend -m Add; git push -q origin topic"), accepted());
    EXPECT_EQ(gate_runs(), runs + 1);

    EXPECT_THAT(sh("git commit -q --amend --no-verify -m " + credited + "; git push -qf origin topic"),
                refused("attribution/ai-trailer"));
    EXPECT_THAT(sh("git tag v1; git reset -q --hard origin/topic; git switch -q main; git push -q origin v1"),
                refused("attribution/ai-trailer"));
  }

  /// Of which the second is broken.
  Outcome push_two_branches() const {
    ok("git switch -qc one");
    commit_unchecked("c.txt", "fine\n");
    ok("git switch -qc two");
    commit_unchecked("c.txt", "BROKEN\n");
    return sh("git push -q origin one two");
  }

  /// Into a remote that has nothing yet.
  Outcome push_whole_history() const {
    return sh(
        "git remote remove origin; git init -q --bare ../empty.git; git push -q ../empty.git "
        "HEAD:refs/heads/main");
  }
};

TEST_F(Managers, PreCommitCallsAllThreeHooksForOneRef) {
  REQUIRE_PROGRAM("pre-commit");
  write_pre_commit_config();
  ok("pre-commit install");
  expect_the_usual_verdicts();
  EXPECT_THAT(push_two_branches(), accepted());
  EXPECT_THAT(push_whole_history(), refused("gate/failed"));
}

TEST_F(Managers, AStaleTrackingBranchSkipsNoGate) {
  REQUIRE_PROGRAM("prek");
  write_pre_commit_config();
  write(".gatehouse.yaml", "gates: {build: {run: 'test ! -e src/a.txt', paths: [src/]}}");
  ok("git add -A; git commit -qm Hooks; git push -q");
  commit_unchecked("src/a.txt", "a\n");
  ok("git push -q; git -C ../remote.git update-ref refs/heads/main main^; prek install");
  commit_unchecked("b.txt", "b\n");
  EXPECT_THAT(sh("git push -q"), refused("gate/failed"));
}

TEST_F(Managers, TheProgramsComeFromTheReleaseThenFromPathThenFromABuild) {
  REQUIRE_PROGRAM("prek");
  write_pre_commit_config();
  write_script("../bin/cmake", "echo libre2 is missing; exit 1");
  ok("prek install; git add -A; ln -s \"$(type -P prek)\" ../bin/");
  const std::string commit = "git commit -qm " + credited;
  const std::string without_programs = concat("PATH=$SANDBOX/bin:", shell_quote(env_value("PATH")), ' ');
  EXPECT_THAT(sh(without_programs + commit), refused("attribution/ai-trailer"));
  ok("rm -r ../hooks/releases ~/.cache/prek");
  EXPECT_THAT(sh(without_programs + commit),
              exits(1, {"libre2 is missing", "set `rev` to the tag of a release"}));
  EXPECT_THAT(sh(commit), exits(1, {"will use the programs on PATH", "attribution/ai-trailer"}));
}

TEST_F(Managers, PrekCallsAllThreeHooksForOneRef) {
  REQUIRE_PROGRAM("prek");
  write_pre_commit_config();
  ok("prek install");
  expect_the_usual_verdicts();
  EXPECT_THAT(push_two_branches(), accepted());
  EXPECT_THAT(push_whole_history(), refused("gate/failed"));
}

TEST_F(Managers, LefthookCallsAllThreeHooksForEveryRef) {
  REQUIRE_PROGRAM("lefthook");
  write("lefthook.yml", snippet_with("use_stdin"));
  ok(snippet_with(".lefthook/") + "lefthook install");
  expect_the_usual_verdicts();
  EXPECT_THAT(push_two_branches(), refused("gate/failed"));
  EXPECT_THAT(sh("sed -i 's/, use_stdin: true//' lefthook.yml; gatehouse doctor"),
              exits(3, {"pre-push hook"}));
}

TEST_F(Managers, HuskyCallsAllThreeHooksForEveryRef) {
  set_up_husky();
  ok(snippet_with(".husky/"));
  expect_the_usual_verdicts();
  EXPECT_THAT(push_two_branches(), refused("gate/failed"));
}

}  // namespace
}  // namespace gatehouse::test
