// Gates that run tests, with the real CTest, GoogleTest and pytest. A stand-in nvidia-smi plays the GPU.

#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

class UnitGates : public Sandbox {
 protected:
  /// As one of the `tests` of the kernels rule, on a machine without a GPU.
  void start_unit(std::string_view gate) const {
    write_script("../bin/nvidia-smi", "exit 9");
    start(concat("rules: {format: off, kernels: {tests: unit}}\ngates:\n  unit: ", gate));
  }
  void add_gpu(std::string_view model) const {
    write_script("../bin/nvidia-smi", concat("echo '", model, ", 580.1'"));
  }
  Outcome run_unit(const std::string& variables = "") const { return sh(variables + " gatehouse run unit"); }
  Outcome run_again(const std::string& variables) const {
    return sh(variables + " gatehouse run unit --no-cache");
  }
};

TEST_F(UnitGates, GoogleTestProgram) {
  write("../t.cpp", R"(#include <gtest/gtest.h>
TEST(Cpu, Adds) { EXPECT_FALSE(getenv("BREAK")); }
TEST(Gpu, Adds) { GTEST_SKIP() << "no device"; })");
  ok("c++ ../t.cpp -o ../bin/tests -lgtest -lgtest_main -pthread");
  write("CTestTestfile.cmake", concat("add_test(all ", top().native(), "/bin/tests)"));
  start_unit("tests --gtest_list_tests && eval ${RUN:-tests}");
  EXPECT_THAT(run_unit(),
              exits(0, {"1 test passed, 1 test skipped, without a GPU", "not run (no device): Gpu.Adds"}));
  EXPECT_THAT(run_unit(), exits(0, {"passed (cached)", "not run (no device): Gpu.Adds"}));
  EXPECT_THAT(run_again("BREAK=1"), exits(1, {"Cpu.Adds failed [gate/test-failed]"}));
  EXPECT_THAT(run_again("GTEST_FILTER=Gpu.*"), exits(3, {"every test was skipped"}));
  EXPECT_THAT(run_again("GTEST_FILTER=Typo.*"), exits(3, {"found no test to run"}));
  EXPECT_THAT(run_again("GTEST_FILTER=Gpu.* RUN=ctest"), exits(3, {"every test was skipped"}));
  EXPECT_THAT(run_again("GTEST_FILTER=Gpu.* RUN='ctest --output-junit r.xml'"),
              exits(3, {"every test was skipped"}));
  EXPECT_THAT(run_again("GTEST_FILTER=Typo.* RUN=ctest"), exits(3, {"found no test to run"}));
  EXPECT_THAT(run_again("BREAK=1 RUN='tests || true'"), exits(1, {"Cpu.Adds failed"}));
}

TEST_F(UnitGates, Ctest) {
  write("CTestTestfile.cmake", R"(add_test(cpu /bin/true)
add_test("on the gpu" /bin/sh -c "exit 77")
set_tests_properties("on the gpu" PROPERTIES SKIP_RETURN_CODE 77)
add_test(off /bin/true)
set_tests_properties(off PROPERTIES DISABLED TRUE)
add_test(wrong /bin/false))");
  start_unit("ctest $OPTIONS");
  EXPECT_THAT(run_unit("OPTIONS='-E wrong'"),
              exits(0, {"1 test passed, 2 tests skipped", "not run: on the gpu"}));
  EXPECT_THAT(run_unit("OPTIONS='-E wrong --output-junit r.xml'"),
              exits(0, {"1 test passed, 2 tests skipped"}));
  EXPECT_THAT(run_unit("OPTIONS='-R gpu'"), exits(3, {"[gate/all-skipped]"}));
  EXPECT_THAT(run_unit("OPTIONS='-R typo'"), exits(3, {"[gate/no-tests]"}));
  EXPECT_THAT(run_unit(), exits(1, {"wrong failed"}));
  ok("git rm -q CTestTestfile.cmake; git commit -qm 'No tests'");
  EXPECT_THAT(run_unit(), exits(3, {"[gate/no-tests]"}));
}

TEST_F(UnitGates, PytestThatSkipsEverythingIsNotRunAndNotCached) {
  REQUIRE_PROGRAM("pytest-3");
  write("test_k.py",
        "import os, pytest\n@pytest.mark.skipif('GPU' not in os.environ, reason='needs CUDA')\ndef "
        "test_relu(): pass\n");
  start_unit("{run: pytest-3 -q, if-missing: skip}");
  EXPECT_THAT(run_unit(), exits(0, {"gate:unit: skipped", "not run (needs CUDA): test_k.test_relu"}));
  EXPECT_THAT(sh("kernels-check --all --format markdown"),
              exits(0, {"| `gate:unit` | skipped", "1 test skipped, without a GPU"}));
  EXPECT_THAT(run_unit("GPU=1"), AllOf(exits(0, {"1 test passed"}), Not(exits(0, {"cached"}))));
}

TEST_F(UnitGates, NamedReportMustBeNewAndComplete) {
  write(".gitignore", "/out/\n");
  start(
      R"(gates: {unit: {run: 'mkdir -p out; [ -z "$XML" ] || echo "$XML" > out/r.xml', junit: out/*.xml}})");
  EXPECT_THAT(run_unit("XML='<testsuite><testcase name=\"a\"/></testsuite>'"), exits(0, {"1 test passed"}));
  EXPECT_THAT(run_unit(), exits(3, {"wrote no JUnit report"}));
  EXPECT_THAT(run_unit("XML='<testsuite><testcase name=\"a\"/>'"),
              exits(3, {"out/r.xml cannot be read (no element found)"}));
  EXPECT_THAT(run_unit("XML='<testsuites/>'"), exits(3, {"[gate/no-tests]"}));
}

TEST_F(UnitGates, GpuTestsAreBlockedOrNotRunWithoutOne) {
  start_unit("{run: 'echo run >> $SANDBOX/runs', requires: [GPU]}");
  EXPECT_THAT(sh("kernels-check --all"), exits(3, {"it needs a GPU"}));
  ok("sed -i 's/requires/if-missing: skip, requires/' .gatehouse.yaml");
  EXPECT_THAT(sh("kernels-check --all --format markdown"),
              exits(0, {"| `gate:unit` | skipped | not run: it needs a GPU"}));
  EXPECT_EQ(gate_runs(), 0);
  add_gpu("NVIDIA A100");
  EXPECT_THAT(run_unit(), exits(0, {"only its exit code is known, on NVIDIA A100"}));
}

TEST_F(UnitGates, PassIsCachedPerGpuModel) {
  start_unit("echo run >> $SANDBOX/runs");
  for (const char* model : {"", "NVIDIA A100", "NVIDIA H100", "NVIDIA A100"}) {
    if (*model != '\0') {
      add_gpu(model);
    }
    ok("gatehouse run unit");
  }
  EXPECT_EQ(gate_runs(), 3);
}

TEST_F(UnitGates, GpuIsFoundThroughTheLauncher) {
  write_script("../node/nvidia-smi", "echo 'NVIDIA B200, 580.1'");
  write_script("../bin/srun", R"(echo "$1" >> $SANDBOX/runs; shift; PATH=$SANDBOX/node:$PATH exec "$@")");
  start_unit("{run: nvidia-smi, requires: gpu, launcher: srun --gpus=1, paths: src/}");
  commit_unchecked("README.md", "Words\n");
  EXPECT_THAT(sh("git push -q"), accepted());
  EXPECT_EQ(gate_runs(), 0);
  EXPECT_THAT(run_unit(), exits(0, {"on NVIDIA B200"}));
  EXPECT_EQ(ok("sort -u ../runs"), "--gpus=1");
}

TEST_F(UnitGates, AReportDoesNotHideTheFailureThatAScriptPrints) {
  write_script("check",
               R"(echo '<testsuite><testcase name="adds"/></testsuite>' > report.xml; echo $VERDICT large)");
  start_unit("{run: ./check, require-tests: true}");
  EXPECT_THAT(run_again("VERDICT=PASS"), exits(0, {"1 test passed"}));
  EXPECT_THAT(run_again("VERDICT=FAIL"), exits(1, {"large failed [gate/test-failed]"}));
}

TEST_F(UnitGates, SanitizersRunOneAfterTheOther) {
  start_unit("{run: 'true', sanitizers: [memcheck, racecheck]}");
  EXPECT_THAT(run_unit(), exits(3, {"it needs a GPU"}));
  add_gpu("NVIDIA H100");
  EXPECT_THAT(run_unit(only_on_path("git nvidia-smi")), exits(3, {"it needs compute-sanitizer"}));
  write_script("../bin/compute-sanitizer", R"(echo $2 >> $SANDBOX/runs
    if [ $2 = "$FAILING" ]; then echo '========= Race reported'; exit $6; fi; shift 6; exec "$@")");
  EXPECT_THAT(run_unit("FAILING=racecheck"),
              exits(1, {"compute-sanitizer's racecheck found errors", "Race reported"}));
  EXPECT_THAT(run_unit(), exits(0, {"on NVIDIA H100, under memcheck and racecheck"}));
  EXPECT_EQ(ok("xargs < ../runs"), "memcheck racecheck memcheck racecheck");
}

TEST_F(UnitGates, RealSanitizerThatSeesNoCudaCallDoesNotPass) {
  REQUIRE_PROGRAM("compute-sanitizer");
  start_unit("{run: 'true', sanitizers: memcheck}");
  add_gpu("NVIDIA H100");
  EXPECT_THAT(run_unit(), exits(3, {"compute-sanitizer saw no CUDA call"}));
}

TEST_F(UnitGates, EachRunOfPytestCounts) {
  REQUIRE_PROGRAM("pytest-3");
  write("test_k.py",
        "import pytest\ndef test_cpu(): pass\n@pytest.mark.xfail(run=False)\ndef test_gpu(): pass\n");
  write("CTestTestfile.cmake", "add_test(one pytest-3 -k gpu)\nadd_test(two pytest-3 -k gpu)");
  start_unit("eval $RUN");
  EXPECT_THAT(run_unit("RUN='pytest-3 -k cpu && pytest-3 -k gpu'"),
              exits(0, {"1 test passed, 1 test skipped"}));
  EXPECT_THAT(run_unit("RUN=ctest"), exits(3, {"every test was skipped"}));
  EXPECT_THAT(run_unit("RUN='pytest-3 -k typo'"), exits(3, {"[gate/no-tests]"}));
  commit_unchecked("test_k.py", "import pytest\npytest.importorskip('no_such_framework')\n");
  EXPECT_THAT(run_unit("RUN=pytest-3"), exits(3, {"[gate/all-skipped]"}));
}

TEST_F(UnitGates, UnittestThatRanNothingDoesNotPass) {
  write("test_k.py",
        "import unittest\nclass K(unittest.TestCase):\n def test_cpu(self): pass\n @unittest.skip('')\n def "
        "test_gpu(self): pass\n");
  start_unit("python3 -m unittest -k $NAME || [ $? = 5 ]");
  EXPECT_THAT(run_unit("NAME=test"), exits(0, {"only its exit code is known"}));
  EXPECT_THAT(run_unit("NAME=gpu"), exits(3, {"[gate/all-skipped]"}));
  EXPECT_THAT(run_unit("NAME=typo"), exits(3, {"[gate/no-tests]"}));
}

TEST_F(UnitGates, GateIsBlockedIfANeededGateSkippedAllItsTests) {
  write("skipped.txt", "<testsuite><testcase name='a'><skipped/></testcase></testsuite>");
  start(
      "gates: {smoke: {run: cp skipped.txt r.xml, junit: r.xml, if-missing: skip}, unit: {run: 'false', "
      "needs: smoke}}");
  EXPECT_THAT(run_unit(), exits(3, {"gate:smoke: skipped", "gate:unit: blocked"}));
}

TEST_F(UnitGates, EachRunOfCtestCounts) {
  write("a/CTestTestfile.cmake", "add_test(t /bin/true)");
  write("b/CTestTestfile.cmake",
        "add_test(t /bin/false)\nset_tests_properties(t PROPERTIES SKIP_RETURN_CODE 1)");
  start_unit("ln -s loop.xml loop.xml; ctest --test-dir a; ctest --test-dir b");
  EXPECT_THAT(run_unit(), exits(0, {"1 test passed, 1 test skipped"}));
}

}  // namespace
}  // namespace gatehouse::test
