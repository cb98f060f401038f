#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

class Snapshots : public Sandbox {
 protected:
  /// The output of a command that runs as a gate on HEAD.
  std::string in_snapshot(const std::string& command, const std::string& settings = "") const {
    write("../probe.yaml",
          concat("gates:\n  probe:\n    run: |\n      exec > $SANDBOX/seen; ", command, "\n    ", settings));
    return ok(
        "gatehouse run probe --no-cache --policy ../probe.yaml >/dev/null || cat "
        "~/.cache/gatehouse/*/*/logs/*; cat ../seen");
  }
};

TEST_F(Snapshots, KeepOneGatesEditsAndLinksFromAnUnrelatedOne) {
  write("a.txt", "BROKEN\n");
  start(R"(gates:
  lint: {run: 'echo fixed > a.txt; touch output', link: [data], exclude: [a.txt]}
  after: {run: 'grep fixed a.txt; test -e data', needs: lint}
  apart: 'grep BROKEN a.txt; test ! -e data'
  last: {run: 'test -e output; test -e data', needs: lint})");
  write("data", "");
  EXPECT_THAT(sh("gatehouse check"),
              exits(0, {"gate:after: passed", "gate:apart: passed", "gate:last: passed"}));
}

TEST_F(Snapshots, ReplaceTheWorkingTreeInSearchPaths) {
  REQUIRE_PROGRAM("python3");
  write("src/package.py", "print('committed')\n");
  start();
  write("src/package.py", "print('uncommitted')\n");
  ok("python3 -m venv --without-pip .venv; cd .venv/lib/python3*/site-packages; echo \"$SANDBOX/repo/src\" > "
     "package.pth");
  EXPECT_EQ(ok(".venv/bin/python -Bc 'import package'"), "uncommitted");
  EXPECT_EQ(in_snapshot(".venv/bin/python -Bc 'import package'", "link: [.venv]"), "committed");
  ok("cd .venv/lib/python3*/site-packages; rm package.pth; echo \"MAPPING = {'package': "
     "'$SANDBOX/repo/src/package'}\" > __editable___a.py");
  EXPECT_EQ(in_snapshot(".venv/bin/python -Bc 'import package'", "link: [.venv]"), "committed");
  environment().set("PYTHONPATH", concat("/absent:", repo().native(), "/src"));
  EXPECT_EQ(in_snapshot("python3 -Bc 'import package'"), "committed");
}

TEST_F(Snapshots, ForgetWhatAGateLeftBehind) {
  write("sub/tracked", "original\n");
  start();
  in_snapshot(
      "echo changed > sub/tracked; touch stray; git init -q nested; chmod a-w sub; touch .git/index.lock");
  EXPECT_EQ(in_snapshot("cat sub/tracked; ls; git status --porcelain"), "original\nsub");
  in_snapshot("rm -rf .git sub");
  EXPECT_EQ(in_snapshot("cat sub/tracked"), "original");
}

TEST_F(Snapshots, AreWorkingCheckoutsThatGitDoesNotList) {
  start();
  ok("git tag -am Release v1.0; git commit -q --allow-empty -m Next");
  EXPECT_EQ(in_snapshot("git describe --dirty; git log --format=%s; echo $GATEHOUSE_ROOT $MODE",
                        "env: {MODE: fast}"),
            concat(ok("git describe"), "\nNext\nStart\n", repo().native(), " fast"));
  EXPECT_EQ(ok("git worktree list | wc -l"), "1");
  EXPECT_EQ(in_snapshot("echo $GATEHOUSE_ROOT", "env: {GATEHOUSE_ROOT: mine}"), "mine");
}

TEST_F(Snapshots, HoldSubmodulesAtTheCommitsThatAreRecorded) {
  start();
  ok(R"(git init -q ../inner; git init -q ../lib; cd ../inner; echo deep > file; git add .; git commit -qm Inner
    cd ../lib; git submodule -q add ../inner; echo one > file; git add .; git commit -qm One
    cd ../repo; git submodule -q add --name named ../lib third/lib; git submodule -q update --init --recursive
    git commit -qm Library; rm -rf ../lib ../inner
    cd third/lib; echo two > file; git commit -qam Two; echo dirty > file)");
  EXPECT_EQ(in_snapshot("cat third/lib/file third/lib/inner/file; git status --porcelain"), "one\ndeep");
  ok("git commit -qam Bump; git submodule -q deinit -f third/lib");
  EXPECT_EQ(in_snapshot("cat third/lib/file"), "two");
  ok("git update-index --cacheinfo 160000,$(git rev-parse HEAD),third/lib; git commit -qm Unknown");
  EXPECT_THAT(sh("gatehouse run probe --policy ../probe.yaml"),
              exits(3, {"third/lib lacks commit", "git submodule update"}));
  ok("git rm -qf --cached third/lib; git commit -qm Remove");
  EXPECT_EQ(in_snapshot("ls"), "");
}

TEST_F(Snapshots, SayWhenASubmoduleWasNeverFetched) {
  start("gates: {build: cat lib/file}");
  ok("git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),lib; git commit -qm Library");
  EXPECT_THAT(sh("git push -q"), refused("if it needs lib, run `git submodule update --init"));
}

TEST_F(Snapshots, HoldLfsFilesFromLocalObjects) {
  REQUIRE_PROGRAM("git-lfs");
  start();
  ok("git lfs install --local --skip-repo; git lfs track '*.bin'; echo weights > model.bin; git add -A; git "
     "commit -qm Model");
  EXPECT_THAT(ok("git remote remove origin; git show HEAD:model.bin"), HasSubstr("git-lfs"));
  EXPECT_EQ(in_snapshot("cat model.bin; git status --porcelain; stat -c %y model.bin > $SANDBOX/time"),
            "weights");
  commit_unchecked("a", "a\n");
  EXPECT_EQ(in_snapshot("stat -c %y model.bin"), ok("cat ../time"));
}

TEST_F(Snapshots, LinkIgnoredPathsOnlyWhereAsked) {
  write(".gitignore", ".venv*\n");
  start(concat(counting_gate, "    link: [.venv]"));
  EXPECT_THAT(sh("gatehouse run build"), exits(3, {"gate/missing-link"}));
  write(".venv/lib/package", "1.0\n");
  EXPECT_EQ(in_snapshot("cat .venv/lib/package; git status --porcelain", "link: [.venv/]"), "1.0");
  EXPECT_EQ(in_snapshot("ls -A | grep -c venv || true"), "0");
  ok("gatehouse run build; gatehouse run build; echo 2.0.0 > .venv/lib/package; gatehouse run build; "
     "gatehouse cache clear");
  EXPECT_EQ(gate_runs(), 2);
  EXPECT_EQ(read(".venv/lib/package"), "2.0.0\n");
}

TEST_F(Snapshots, LinkASiblingCheckoutAndNeverHarmIt) {
  start(R"(gates:
  own: {run: 'true', link: [../logs]}
  self: {run: 'true', link: [../repo]}
  inner: {run: 'true', link: [../cutlass/include]})");
  EXPECT_THAT(sh("gatehouse run own"), exits(2, {"the name of a folder beside it"}));
  ok("sed -i /inner/d .gatehouse.yaml");
  write("../cutlass/a.h", "precious\n");
  write("../logs/a.log", "precious\n");
  EXPECT_EQ(in_snapshot("cat ../cutlass/a.h; git status --porcelain", "link: [../cutlass/]"), "precious");
  EXPECT_THAT(sh("gatehouse run own"), exits(3, {"a file of its own"}));
  EXPECT_THAT(sh("gatehouse run self"), exits(3, {"the working files"}));
  const std::string leave_as_after_a_kill =
      "(cd ~/.cache/gatehouse/snapshots-v1/*; touch in-use; rm -rf cutlass; ln -s $SANDBOX/cutlass .); ";
  ok(leave_as_after_a_kill);
  EXPECT_EQ(in_snapshot("mkdir ../cutlass; echo other > ../cutlass/a.h; ls ../cutlass"), "a.h");
  ok(leave_as_after_a_kill + "gatehouse cache clear");
  EXPECT_EQ(ok("cat ../cutlass/* ../logs/*"), "precious\nprecious");
}

TEST_F(Snapshots, NeverLinkOverTrackedFilesOrThroughAnotherLink) {
  write("src/a", "a\n");
  start("gates: {tracked: {run: 'true', link: [src]}, nested: {run: 'true', link: [data, data/inner]}}");
  write("data/inner", "precious\n");
  EXPECT_THAT(sh("gatehouse run tracked"), exits(3, {"which the commit tracks"}));
  EXPECT_THAT(sh("gatehouse run nested"), exits(3, {"below another link"}));
  EXPECT_EQ(read("data/inner"), "precious\n");
}

}  // namespace
}  // namespace gatehouse::test
