#include "support/ci_sandbox.hpp"

namespace gatehouse::test {
namespace {

using Benchmarks = CiSandbox;

TEST_F(Benchmarks, NoAverageHidesASlowShape) {
  write("old.csv", "shape,time_ms\nlarge,100\nsmall,1\nsmall,1.1\nsmall,9\n");
  write("new.csv", "Shape;Time (us)\r\nlarge;10000,0\r\nsmall;1200,0\r\n");
  const std::string command = "gatehouse bench --reference old.csv --candidate new.csv";
  const Outcome outcome = sh(command);
  EXPECT_THAT(outcome, exits(1, {"1 of 2 shapes above 0.99×", "small runs at 0.916×", "±", "█"}));
  EXPECT_LT(outcome.output.rfind("small"), outcome.output.rfind("large"));
  EXPECT_THAT(sh(command + " --min-ratio 0.9"), exits(0));
  EXPECT_THAT(sh(command + " --ignore small"), exits(0, {"left out: small"}));
  EXPECT_EQ(json_of(command)["results"][0]["data"]["shapes"][1]["ratio"], 10);
  EXPECT_THAT(sh(command + " --min-ratio 0"), exits(2, {"a number above 0"}));
  EXPECT_THAT(sh(command + " --metric GB/s"), exits(2, {"no column 'GB/s'"}));
  EXPECT_THAT(sh("gatehouse bench --reference old.csv --candidate old.csv"), exits(2, {"the same file"}));
  EXPECT_THAT(sh("gatehouse bench --candidate old.csv"), exits(2, {"one side is missing"}));
  write("both.csv", "n,cublas (TFLOPS),ours (TFLOPS)\n64,10,11\n128,20,19\n");
  EXPECT_THAT(sh("gatehouse bench --candidate both.csv --reference-name cublas --candidate-name ours"),
              exits(1, {"n=128 runs at 0.950×"}));
}

TEST_F(Benchmarks, AGateMeasuresBaseAndHeadInTurn) {
  write("time", "10");
  begin(R"(gates:
  build: {run: cp time built, when: []}
  speed:
    needs: [build]
    run: printf '%s ' $(cat built) >> "$SANDBOX/turns"; printf 'n,ms\n1,%s\n' $(cat built) > out.csv
    benchmark: out.csv
)");
  commit_unchecked("time", "11");
  EXPECT_THAT(sh("git push origin topic"), refused("n=1 runs at 0.909×"));
  EXPECT_EQ(read("../turns"), "11 10 10 11 11 10 ");
  EXPECT_THAT(sh("git push -q --no-verify origin topic; git push origin topic:main"), refused("0.909×"));
  commit_unchecked("time", "8");
  EXPECT_THAT(sh("git push origin topic"), exits(0, {"1 of 1 shape above", "1.250×, on "}));
  EXPECT_THAT(sh("gatehouse bench"), exits(0, {"passed (cached)", "1.250×"}));
  EXPECT_THAT(sh("gatehouse bench speed --base HEAD^ --rounds 1"), exits(0, {"1.375×"}));
  EXPECT_THAT(sh("gatehouse bench --base HEAD"), exits(3, {"[bench/no-base]"}));
  commit_unchecked("time", "nan");
  propose();
  EXPECT_EQ(codes(), Strings{"bench/invalid"});
}

TEST_F(Benchmarks, ACommittedResultFileIsNotUsed) {
  write("ours.csv", "n,ms\n1,1\n");
  write("theirs.csv", "n,ms\n1,2\n");
  begin("gates:\n  speed: {run: 'true', benchmark: {reference: theirs.csv, candidate: ours.csv}}\n");
  EXPECT_THAT(sh("gatehouse bench"), exits(3, {"the command did not write ours.csv"}));
}

TEST_F(Benchmarks, ABaseThatCannotRunBlocksUnlessTheGateIsNew) {
  begin();
  write("bench.sh", R"(printf 'n,ms\n1,1\n' > out.csv)");
  ok("git add bench.sh");
  const std::string policy = "gates: {speed: {run: sh bench.sh, benchmark: out.csv}}\n";
  commit_unchecked(".gatehouse.yaml", policy);
  EXPECT_THAT(sh("gatehouse check"), exits(0, {"gate:speed: skipped", "the gate is new"}));
  EXPECT_THAT(sh("gatehouse bench speed"), exits(3, {"[bench/no-base]"}));

  commit_unchecked("bench.sh", "exit 1\n");
  commit_unchecked("bench.sh", R"(printf 'n,ms\n1,2\n' > out.csv)");
  EXPECT_THAT(sh("gatehouse check --base HEAD^"), exits(3, {"gave no results", "[bench/no-base]"}));
  commit_unchecked("bench.sh", "exit 1\n");
  EXPECT_THAT(sh("gatehouse check --base HEAD^"), exits(1, {"[gate/failed]"}));
}

TEST_F(Benchmarks, OtherHardwareIsAWarning) {
  write("old.csv", "gpu_name,n,ms\nA100,1,2\n");
  write("new.csv", "gpu_name,n,ms\nH100,1,1\n");
  EXPECT_THAT(sh("gatehouse bench --reference old.csv --candidate new.csv"),
              exits(0, {"bench: warning", "A100", "H100", "[bench/hardware]"}));
}

}  // namespace
}  // namespace gatehouse::test
