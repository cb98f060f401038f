// A gate passes only if it would pass in a fresh clone, with the environment that it is given.

#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

class FreshClone : public Sandbox {
 protected:
  /// `make` copies each .in file into out/, and notes which in $SANDBOX/made.
  void start_make(const std::string& more_gates = "") const {
    write(".gitignore", "out/\n");
    write("a.in", "a\n");
    write("b.in", "b\n");
    write("Makefile",
          "all: out/a out/b\nout/%: %.in\n\t@mkdir -p out; echo $* >> $(SANDBOX)/made; cp $< $@\n");
    start("gates:\n  build: make\n" + more_gates);
    ok("gatehouse run build");
    made();
  }

  /// Since the last call.
  std::string made() const { return ok("touch ../made; xargs < ../made; rm ../made"); }

  Outcome run_after(const std::string& edit, const std::string& gate = "build") const {
    return sh(concat(edit, "\ngit add -A; git commit -qn --allow-empty -m Edit; gatehouse run ", gate));
  }

  Outcome run_command(const std::string& command, const std::string& settings = "") const {
    write("../probe.yaml", concat("gates:\n  probe:\n    run: |\n      ", command, "\n    ", settings));
    return sh("gatehouse run probe --policy ../probe.yaml");
  }
};

TEST_F(FreshClone, AnOrdinaryEditStaysIncremental) {
  start_make("  lint: 'true'");
  EXPECT_THAT(run_after("echo more >> b.in"), accepted());
  EXPECT_EQ(made(), "b");
  EXPECT_THAT(run_after("echo Notes > NOTES.md", "lint"), accepted());
  EXPECT_THAT(run_after("echo more >> a.in; echo more >> NOTES.md"), accepted());
  EXPECT_EQ(made(), "a");
}

TEST_F(FreshClone, OldOutputDoesNotHideADeletedSource) {
  start_make();
  EXPECT_THAT(run_after("git mv a.in c.in"), exits(1, {"out/a"}));
  EXPECT_THAT(run_after("git mv c.in a.in"), accepted());
  ok("git rm -q b.in; git commit -qm Remove");
  EXPECT_THAT(sh("git push -q"), refused("out/b"));
}

TEST_F(FreshClone, AnEditToTheBuildOrItsVariablesStartsClean) {
  start_make();
  EXPECT_THAT(sh("OWN_FLAG=1 gatehouse run build"), accepted());
  EXPECT_EQ(made(), "a b");
  ok("gatehouse run build --no-cache");
  EXPECT_THAT(run_after("sed -i 's/cp /absent-tool /' Makefile"), refused("absent-tool"));
}

TEST_F(FreshClone, AHeaderThatTheMakefileDoesNotKnowOfIsStillChecked) {
  write(".gitignore", "*.o\n");
  write("Makefile", "all: a.o b.o\n");
  write("api.h", "int f(void);\n");
  write("a.c", "#include \"api.h\"\nint a(void) { return f(); }\n");
  write("b.c", "#include \"api.h\"\nint b(void) { return f(); }\n");
  start("rules: {format: off}\ngates: {build: make}");
  ok("gatehouse run build");
  EXPECT_THAT(run_after("sed -i s/void/int/ api.h; sed -i 's/f()/f(1)/' a.c"), exits(1, {"b.c:2"}));
  EXPECT_THAT(run_after("sed -i 's/f()/f(1)/' b.c"), accepted());
}

class FreshCloneOfC : public FreshClone {
 protected:
  /// `m` exits with 0 if both sources agree on the header's value.
  void start_c(const std::string& rules) const {
    write(".gitignore", "*.o\nm\nold.h\nnew.h\n");
    write("Makefile",
          "m: m.o a.o\n%.o: %.c\n\techo $* >> $(SANDBOX)/made; $(CC) -Wall $(FLAGS) -c $<\n" + rules);
    write("h.h", "#define V 1\n");
    write("a.c", "#include \"h.h\"\nint a(void) { return V; }\n");
    write("m.c", "#include \"h.h\"\nint a(void);\nint main(void) { return a() != V; }\n");
    start("rules: {format: off}\ngates: {build: make && ./m}");
    ok("gatehouse run build");
    made();
  }
};

TEST_F(FreshCloneOfC, AStaleObjectCausesNoFailure) {
  start_c("");
  EXPECT_THAT(run_after("sed -i s/1/2/ h.h; echo >> m.c"), accepted());
}

TEST_F(FreshCloneOfC, AHeaderThatGainsAReaderIsStillChecked) {
  start_c("m.o: h.h\n");
  EXPECT_THAT(run_after("echo 'int a(void) { return 1; }' > a.c; echo >> Makefile"), accepted());
  EXPECT_THAT(run_after("printf '#include \"h.h\"\\nint a(void) { return V; }\\n' > a.c"), accepted());
  EXPECT_THAT(run_after("echo '#define a(x) broken(' >> h.h; sed -i '1a #undef a' m.c"), exits(1, {"a.c"}));
}

TEST_F(FreshCloneOfC, WhatTheMakefileIncludesOrRunsIsPartOfIt) {
  write("flags.inc", "FLAGS = -include old.h\n");
  write("gen.py", "open('old.h', 'w')\n");
  start_c("include flags.inc\nm.o a.o: stamp.o\nstamp.o: gen.py\n\tpython3 gen.py; touch $@\n");
  EXPECT_THAT(run_after("sed -i s/old/new/ gen.py"), exits(1, {"old.h"}));
  EXPECT_THAT(run_after("sed -i s/new/old/ gen.py"), accepted());
  EXPECT_THAT(run_after("echo 'FLAGS = -include absent.h' > flags.inc"), exits(1, {"absent.h"}));
}

TEST_F(FreshCloneOfC, WarningsErrorsAndKnownHeadersCostNoCleanBuild) {
  start_c("m.o a.o: h.h\n");
  for (const char* edit : {"echo 'static int unused;' >> a.c", "sed -i '3s,.*,// one,' a.c",
                           "echo broken >> a.c", "sed -i '4s,.*,// two,' a.c"}) {
    run_after(edit);
    EXPECT_EQ(made(), "a") << edit;
  }
  EXPECT_THAT(run_after("echo >> h.h"), accepted());
  EXPECT_EQ(made(), "m a");
}

TEST_F(FreshClone, OldOutputCausesNoFalseRefusal) {
  write(".gitignore", "out/\n");
  write("a", "1\n");
  start("gates: {build: 'mkdir out; cp a out/'}");
  ok("gatehouse run build");
  EXPECT_THAT(run_after("echo 2 > a"), accepted());
}

TEST_F(FreshClone, AGateDoesNotSeeWhatAnotherLeftInAnEarlierRun) {
  start_make("  unit: test -e out/a\n  beside: 'test ! -e ../left; touch ../left'");
  EXPECT_THAT(sh("gatehouse run unit"), exits(1));
  EXPECT_THAT(run_after("echo more >> a.in"), accepted());
  EXPECT_EQ(made(), "a");
  EXPECT_THAT(sh("gatehouse run beside; gatehouse run beside --no-cache"), accepted());
}

TEST_F(FreshClone, CiAndNoCacheStartCleanAndCiReusesOnlySuchPasses) {
  start_make();
  ok("git switch -qc topic");
  EXPECT_THAT(run_after("echo more >> b.in"), accepted());
  EXPECT_EQ(made(), "b");
  EXPECT_THAT(sh("gatehouse ci --base main"), accepted());
  EXPECT_EQ(made(), "a b");
  EXPECT_THAT(sh("gatehouse ci --base main"), exits(0, {"gate:build: passed (cached)"}));
  EXPECT_THAT(sh("gatehouse run build --no-cache"), accepted());
  EXPECT_EQ(made(), "a b");
}

TEST_F(FreshClone, PythonRunsNoBytecodeOfAnotherCommit) {
  write(".gitignore", "__pycache__/\n");
  write("t.py", "import m\nassert m.OK == 1\n");
  start("gates: {unit: python3 t.py}");
  for (int round = 0; round < 3; ++round) {
    commit_unchecked("m.py", concat("OK = 1  # ", round, '\n'));
    commit_unchecked("m.py", concat("OK = 0  # ", round, '\n'));
    EXPECT_THAT(sh("gatehouse run unit --head HEAD^ || exit 9; gatehouse run unit"), exits(1));
  }
}

TEST_F(FreshClone, EveryVariableCountsExceptThoseOfTheSession) {
  start(counting_gate);
  commit_unchecked("a.txt", "fine\n");
  ok("GTEST_FILTER=Fast gatehouse check; PYTEST_ADDOPTS=-x gatehouse check; TERMINATE_EARLY=1 gatehouse "
     "check");
  ok("TERM=xterm SSH_TTY=/dev/pts/1 TMUX_PANE=%1 gatehouse check");
  EXPECT_EQ(gate_runs(), 4);
  ok("TERM=screen SSH_TTY=/dev/pts/7 GITHUB_RUN_ID=7 PATH=$PATH:$PATH git push -q");
  EXPECT_EQ(gate_runs(), 4);
  ok("mkdir -p ~/.local/lib/python3.11/site-packages/torch-2.9.dist-info; gatehouse run build");
  EXPECT_EQ(gate_runs(), 5);
}

TEST_F(FreshClone, NoGateGetsAGitHubToken) {
  start("gates: {unit: 'env > $SANDBOX/seen'}");
  commit_unchecked("a", "a\n");
  ok("GH_TOKEN=sesame GITHUB_TOKEN=sesame GH_ENTERPRISE_TOKEN=sesame GITHUB_ENTERPRISE_TOKEN=sesame git push "
     "-q");
  EXPECT_THAT(read("../seen"), testing::AllOf(HasSubstr("GATEHOUSE_ROOT="), Not(HasSubstr("sesame"))));
}

TEST_F(FreshClone, APipeHidesNoFailure) {
  start();
  EXPECT_THAT(run_command("true | tee log"), accepted());
  EXPECT_THAT(run_command("false | tee log"), exits(1, {"gate/failed"}));
  EXPECT_THAT(run_command("yes | head -1"), exits(1, {"closed its pipe early"}));
}

TEST_F(FreshClone, ARunnerThatRanNoTestHasNotPassed) {
  REQUIRE_PROGRAM("pytest-3");
  write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(p NONE)\nenable_testing()\n");
  write("test_gpu.py", "import pytest\n\n\ndef test_a():\n    pytest.skip('no GPU')\n");
  write("test_cpu.py", "def test_b():\n    pass\n");
  start();
  EXPECT_THAT(run_command("cmake -B build && ctest --test-dir build"), exits(3, {"gate/no-tests"}));
  EXPECT_THAT(run_command("/usr/bin/python3 -m unittest discover -p 'none*' || [ $? = 5 ]"),
              exits(3, {"gate/no-tests"}));
  EXPECT_THAT(run_command("echo '[  PASSED  ] 0 tests.'"), exits(3, {"gate/no-tests"}));
  EXPECT_THAT(run_command("pytest-3 -q test_gpu.py"), exits(3, {"gate/all-skipped"}));
  EXPECT_THAT(run_command("pytest-3 test_gpu.py", "if-missing: skip"), exits(0, {"gate:probe: skipped"}));
  EXPECT_THAT(run_command("pytest-3 test_gpu.py; pytest-3"), exits(0, {"gate:probe: passed"}));
}

TEST_F(FreshClone, AGateThatRewritesTrackedFilesFails) {
  REQUIRE_PROGRAM("ruff");
  write("ruff.toml", "fix = true\n");
  write("a.py", "import os\n\nx = 1\n");
  start();
  EXPECT_THAT(run_command("ruff check"), exits(1, {"gate/changed-files", "-import os", "`generated`"}));
  EXPECT_THAT(run_command("ruff check", "findings: output"), exits(1, {"gate/changed-files"}));
  EXPECT_THAT(run_command("ruff check; git commit -qam Hide"), exits(1, {"gate/changed-files"}));
  EXPECT_THAT(run_command("rm a.py"), exits(1, {"deleted this tracked file"}));
  EXPECT_THAT(run_command("cp a.py b; mv b a.py; chmod +x a.py"), accepted());
  EXPECT_THAT(run_command("ruff check", "exclude: [a.py]"), accepted());
}

TEST_F(FreshClone, ALinterLineOfALooserFormCountsBesideTheOthers) {
  write("a.py", "x = 1\ny = 2\n");
  start();
  const std::string old = "echo 'a.py:1:1 E100 old'; echo 'localhost:8080 is up'; echo ";
  EXPECT_THAT(run_command(old + "'a.py:2 E200 new'; false", "findings: output"),
              testing::AllOf(exits(1, {"a.py:2: new [probe/E200]"}), Not(refused("localhost"))));
  EXPECT_THAT(run_command(old + "'would reformat a.py'; false", "findings: output"),
              exits(1, {"would be reformatted"}));
  for (const char* line : {"'  a.py:2:1 - error: new'", "'ERROR: a.py new'", "'[a.py:2]: (error) new'",
                           "'a.py: line 2, col 1, Error - new'", "'a.py:2:new'", "'a.py: error: new'"}) {
    EXPECT_THAT(run_command(old + line, "findings: output"), exits(1, {"new [probe/"})) << line;
  }
  EXPECT_THAT(run_command(old + "'In a.py line 2:'", "findings: output"), exits(3, {"not understood"}));
}

TEST_F(FreshClone, SourcesReachAGateThatIsNotALinter) {
  write("old.txt", "BROKEN\n");
  start(R"(gates: {each: {run: '! xargs -0 grep -H BROKEN < "$GATEHOUSE_SOURCES"', sources: ['*.txt']}})");
  commit_unchecked("new.txt", "fine\n");
  EXPECT_THAT(sh("git push -q"), accepted());
  commit_unchecked("new.txt", "BROKEN\n");
  EXPECT_THAT(sh("git push -q"), refused("new.txt:BROKEN"));
  EXPECT_THAT(run_command("false", "exit-codes: [0, 1]"), exits(1, {"has no effect without `findings`"}));
}

TEST_F(FreshClone, AReportThatCannotBeWrittenIsAnError) {
  start();
  for (const char* command :
       {"gatehouse check --format json", "gatehouse check", "prsize", "gatehouse rules"}) {
    EXPECT_THAT(sh(concat(command, " > /dev/full")), exits(3, {"cannot write to standard output"}))
        << command;
  }
}

}  // namespace
}  // namespace gatehouse::test
