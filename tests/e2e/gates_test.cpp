#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

class Gates : public Sandbox {
 protected:
  Outcome push_change(const std::string& path, std::string_view content = "changed\n") const {
    commit_unchecked(path, content);
    return sh("git push -q");
  }
  /// What the gates have appended to $SANDBOX/order since the last call.
  std::string order() const { return ok("touch ../order; xargs < ../order; rm ../order"); }
};

TEST_F(Gates, KernelThatDoesNotCompileIsRefused) {
  REQUIRE_PROGRAM("nvcc");
  start("gates: {build: {run: 'nvcc -c \"$PWD/src/scale.cu\"', requires: [nvcc], paths: [src/]}}");
  EXPECT_THAT(push_change("src/scale.cu", "__global__ void scale(float *x) { x[threadIdx.x] *= factor; }\n"),
              exits(1, {"    src/scale.cu(1): error", "\"factor\" is undefined"}));
  EXPECT_THAT(push_change("src/scale.cu", "__global__ void scale(float *x) { x[threadIdx.x] *= 2; }\n"),
              exits(0, {"gate:build passed"}));
}

TEST_F(Gates, RunAfterWhatTheyNeedAndOnlyForTheirPaths) {
  start(R"(gates:
  unit: {run: 'echo unit >> $SANDBOX/order; test -e built', needs: [build], paths: [tests/]}
  build: {run: 'echo build >> $SANDBOX/order; ! grep -r BROKEN src; touch built', paths: [src/], exclude: ['*.md']}
  release: {run: 'echo release >> $SANDBOX/order', when: [release]})");
  EXPECT_THAT(push_change("docs/a"), accepted());
  EXPECT_THAT(push_change("src/notes.md"), accepted());
  EXPECT_EQ(order(), "");
  EXPECT_THAT(push_change("src/a"), accepted());
  EXPECT_EQ(order(), "build unit");
  EXPECT_THAT(push_change("tests/a"), accepted());
  EXPECT_EQ(order(), "build unit");
  EXPECT_THAT(push_change("docs/b"), exits(0, {"gate:build passed (cached), gate:unit passed (cached)"}));
  EXPECT_THAT(sh("gatehouse run release"), accepted());
  EXPECT_EQ(order(), "release");
}

TEST_F(Gates, DoNotRunIfANeededGateFails) {
  start("gates: {build: 'false', unit: {run: 'echo unit >> $SANDBOX/order', needs: build}}");
  EXPECT_THAT(push_change("a"), exits(1, {"gate:unit: skipped", "it needs build"}));
  write(".gatehouse.yaml", "gates: {build: {run: 'false', level: warn}, unit: {run: 'true', needs: build}}");
  EXPECT_THAT(sh("gatehouse run unit"), exits(3, {"gate:build: warning", "gate:unit: blocked"}));
  EXPECT_EQ(order(), "");
}

TEST_F(Gates, FailureShowsTheEndOfTheLogAndWhereTheRestIs) {
  start(
      "gates:\n  build:\n    run: |\n      seq 5000\n      printf '\\033[31mred\\033[0m "
      "\\033]0;title\\a\\n'\n      false\n      true");
  const Outcome outcome = push_change("a");
  EXPECT_THAT(outcome, exits(1, {"    5000\n    red \\x1b]0;title\\x07\n", "the whole log is in"}));
  EXPECT_THAT(outcome.output, Not(HasSubstr("4900")));
  const std::string log(first_line(outcome.output.substr(outcome.output.find(top() / "home"))));
  EXPECT_EQ(ok("wc -l < " + log), "5001");
}

TEST_F(Gates, AreLeftOutOnceARuleHasRefusedThePush) {
  start(counting_gate);
  EXPECT_THAT(push_change("a.cpp", untidy), exits(1, {"a rule has already refused"}));
  EXPECT_EQ(gate_runs(), 0);
}

TEST_F(Gates, PushedCommitsPolicyDecides) {
  start(counting_gate);
  commit_unchecked("a.txt", "BROKEN\n");
  write(".gatehouse.yaml", "version: 1\n");
  EXPECT_THAT(sh("git push -q"), refused("gate/failed"));
  ok("git rm -qf .gatehouse.yaml; git commit -qm 'No policy'");
  write(".gatehouse.yaml", "gates: {working: 'false'}");
  EXPECT_THAT(sh("git push -q"), refused("gate:working: failed"));
}

TEST_F(Gates, PassIsNotReusedAfterItsCommandScriptOrToolChanges) {
  write_script("check.sh", "echo ran >> $SANDBOX/order");
  write_script("../bin/tool", "true");
  start("gates: {build: {run: ./check.sh, paths: [src/], requires: [tool]}}");
  ok("gatehouse run build; gatehouse run build");
  EXPECT_EQ(order(), "ran");
  ok("echo '# more' >> check.sh; git commit -qam Script; git push -q");
  EXPECT_EQ(order(), "ran");
  ok("echo '# more' >> ../bin/tool; gatehouse run build; CXXFLAGS=-O3 gatehouse run build; gatehouse run "
     "build --no-cache");
  EXPECT_EQ(order(), "ran ran ran");
  EXPECT_THAT(push_change(".gatehouse.yaml", "gates: {build: {run: './check.sh; false', paths: [src/]}}"),
              refused("gate/failed"));
}

TEST_F(Gates, SubmoduleIsAnInputWhateverThePathsNameInsideIt) {
  start(concat(counting_gate, "    paths: [lib/include/]"));
  ok(R"(git init -q ../lib; git -C ../lib commit -q --allow-empty -m Empty
    git submodule -q add ../lib; git commit -qm Library; git push -q
    cd lib; mkdir include; echo BROKEN > include/a.txt; git add .; git commit -qm Break)");
  EXPECT_THAT(sh("git commit -qam Bump; git push -q"), refused("include/a.txt:BROKEN"));
  EXPECT_THAT(sh("git submodule -q deinit lib; rm -rf .git/modules; gatehouse run build"), accepted());
}

TEST_F(Gates, TagOnHistoryFromBeforeThePolicyIsNotGated) {
  start();
  ok("git rm -q .gatehouse.yaml; git commit -qm 'No policy'; git push -q; git tag old");
  commit_unchecked(".gatehouse.yaml", "gates: {build: 'false'}");
  EXPECT_THAT(sh("git push -q origin old"), accepted());
  EXPECT_THAT(sh("git push -q --no-verify; git tag new; git push -q origin new"), refused("gate/failed"));
}

TEST_F(Gates, ReadingTheTerminalFailsAtOnce) {
  REQUIRE_PROGRAM("script");
  start("gates: {build: {run: 'cat /dev/tty', timeout: 60s}}");
  EXPECT_THAT(sh("script -qec 'gatehouse run build' /dev/null"), exits(1, {"gate/failed"}));
}

TEST_F(Gates, PassFromTheCommandLineCountsAtPush) {
  start(counting_gate);
  commit_unchecked("a.txt", "fine\n");
  ok("gatehouse check; git push -q");
  EXPECT_EQ(gate_runs(), 1);
}

TEST_F(Gates, MissingRequirementNeverPasses) {
  start("gates: {unit: {run: 'true', requires: [gpu]}}");
  environment().set("CUDA_VISIBLE_DEVICES", "");
  EXPECT_THAT(sh("gatehouse run unit"), exits(3, {"gate/no-gpu", "if-missing: skip"}));
  EXPECT_THAT(push_change("a"), refused("blocked"));
  EXPECT_THAT(
      push_change(".gatehouse.yaml", "gates: {unit: {run: 'true', requires: [gpu], if-missing: skip}}"),
      exits(0, {"gate:unit: skipped", "not run: it needs a GPU"}));
  write(".gatehouse.yaml",
        "gates: {a: {run: 'true', requires: [absent-tool]}, b: absent-tool -x, c: ./absent.sh}");
  EXPECT_THAT(sh("gatehouse run a"), exits(3, {"install absent-tool"}));
  EXPECT_THAT(sh("gatehouse run b"), exits(3, {"install absent-tool"}));
  EXPECT_THAT(sh("gatehouse run c"), exits(1));
  EXPECT_THAT(sh("gatehouse check --all"), exits(1, {"gate:a: blocked"}));
}

TEST_F(Gates, NamedGateThatIsSkippedStillRunsItsNeeds) {
  start(
      "gates: {build: 'false', unit: {run: 'true', needs: build, requires: absent-tool, if-missing: skip}}");
  EXPECT_THAT(sh("gatehouse run unit"), exits(1, {"gate:build: failed", "gate:unit: skipped"}));
}

TEST_F(Gates, PassOnOneGpuModelIsNotReusedForAnother) {
  write_script("../bin/nvidia-smi", "cat $SANDBOX/model");
  start(concat(counting_gate, "    requires: [gpu]"));
  ok("echo A100 > ../model; gatehouse run build; gatehouse run build; echo H100 > ../model; gatehouse run "
     "build");
  EXPECT_EQ(gate_runs(), 2);
}

TEST_F(Gates, SkipIsReportedAndNotCached) {
  start(counting_gate);
  commit_unchecked("a.txt", "BROKEN\n");
  EXPECT_THAT(sh("GATEHOUSE_SKIP=build git push -q"), exits(0, {"gate:build: skipped"}));
  EXPECT_THAT(sh("git push -q origin main:other"), refused("gate/failed"));
}

TEST_F(Gates, SkippingANeedSkipsTheGateButSwitchingItOffDoesNot) {
  start("gates: {build: 'false', unit: {run: 'echo unit >> $SANDBOX/order', needs: build}}");
  commit_unchecked("a", "a\n");
  EXPECT_THAT(sh("GATEHOUSE_SKIP=build git push -q"), exits(0, {"gate:unit: skipped", "it needs build"}));
  EXPECT_EQ(order(), "");
  commit_unchecked(
      ".gatehouse.yaml",
      "gates: {build: {run: 'false', level: off}, unit: {run: 'echo unit >> $SANDBOX/order', needs: build}}");
  EXPECT_THAT(sh("gatehouse run unit"), exits(0, {"gate:build: skipped", "gate:unit: passed"}));
  EXPECT_EQ(order(), "unit");
}

TEST_F(Gates, CanRunOnTheIndexAtCommit) {
  start(concat(counting_gate, "    when: commit"));
  EXPECT_THAT(sh("echo BROKEN > a.txt; git add a.txt; echo fine > a.txt; git commit -qm Add"),
              refused("gate/failed"));
  EXPECT_THAT(sh("git commit -qam Add"), accepted());
}

class GateChildren : public Gates {
 protected:
  /// Until $SANDBOX/go exists, the gate leaves a half-written output and hangs in a child that ignores
  /// SIGTERM.
  void start_hanging(const std::string& more = "") const {
    write(".gitignore", "out\n");
    start(R"(gates:
  build:
    run: |
      if [ -e $SANDBOX/go ]; then test ! -e out; exit; fi
      touch out; (trap '' TERM INT; exec sleep 200) &
      echo $$ $! > $SANDBOX/pids.tmp; mv $SANDBOX/pids.tmp $SANDBOX/pids; wait
)" + more);
    commit_unchecked("a", "a\n");
  }
};

TEST_F(GateChildren, StopOnTimeout) {
  start_hanging("    timeout: 1s");
  EXPECT_THAT(sh("git push -q"), refused("timed out after 1 s"));
  EXPECT_EQ(survivors(), "");
}

TEST_F(GateChildren, StopOnCtrlC) {
  start_hanging();
  signal_midway("git push -q", "INT");
  EXPECT_EQ(survivors(), "");
  EXPECT_EQ(ok("git -C ../remote.git rev-list --count main"), "1");
}

TEST_F(GateChildren, StopOnKillAndTheSnapshotIsRepaired) {
  start_hanging();
  signal_midway("git push -q", "KILL");
  EXPECT_THAT(sh("touch ../go; git push -q"), exits(0, {"gate:build passed"}));
  EXPECT_EQ(survivors(), "");
}

TEST_F(Gates, BackgroundProcessDoesNotDelayThePush) {
  start("gates: {build: {run: 'sleep 500 & echo started', timeout: 100s}}");
  EXPECT_THAT(push_change("a"), exits(0, {"gate:build passed"}));
}

TEST_F(Gates, TerminalGetsProgressAndColourUnlessDisabled) {
  REQUIRE_PROGRAM("script");
  start("gates: {build: 'echo compiling a.cu; sleep 0.5; false'}");
  commit_unchecked("a", "a\n");
  const std::string on_terminal = "TERM=xterm script -qec 'git push -q' /dev/null";
  EXPECT_THAT(sh(on_terminal), exits(1, {"\rgate:build (", " s) compiling a.cu\x1b[K", "\x1b[31mfailed"}));
  EXPECT_THAT(sh("git config color.push false; NO_COLOR=1 " + on_terminal).output,
              Not(testing::ContainsRegex("\x1b\\[[0-9]+m")));
  EXPECT_THAT(sh("TERM=xterm git push -q").output, Not(HasSubstr("\x1b")));
}

TEST_F(Gates, NothingIsBuiltOnceAHookHasARefusal) {
  start("rules: {kernels: {}}");
  commit_unchecked("a.cu", "int a;\n", credited);
  EXPECT_THAT(sh("git push -q origin main"),
              testing::AllOf(refused("attribution/ai-trailer"),
                             refused("kernels: skipped\n  not run, as a rule has already refused")));
}

}  // namespace
}  // namespace gatehouse::test
