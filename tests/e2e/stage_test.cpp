// Staged workflows. The port of a scan runs real numerical tests and Google Benchmark; the other tests have
// tables with fixed figures.

#include "base/shell.hpp"
#include "support/ci_sandbox.hpp"

namespace gatehouse::test {
namespace {

class Stages : public CiSandbox {
 protected:
  void begin_port(std::string_view more_policy = "") const {
    begin(concat("extends: [kernel-port]\nrules:\n  format: off\n", more_policy));
    ok("gatehouse stage start scan");
  }
  void save() const { ok("git add -A; git commit -q --no-verify --allow-empty -m Work"); }
  void save(const std::string& path, std::string_view content) const {
    write(path, content);
    save();
  }
  Outcome stage(const std::string& arguments) const { return sh("gatehouse stage " + arguments); }
  void reach_sketch_review() const {
    write(".porting/scan/scaffold.md", "Scan rows of floats.\n## Shapes\n- n=1\n");
    save(".porting/scan/sketch.md", "One pass.\n");
    ok("gatehouse stage submit; gatehouse stage submit");
  }
  /// The file `kernel` holds the time that the benchmark reports. The tests fail if it contains "wrong".
  void reach_correctness() const {
    reach_sketch_review();
    ok("gatehouse stage review --approve --as rae");
    write("kernel", "9");
    write(".porting/scan/test.sh", "! grep wrong kernel && echo PASS scan");
    save(".porting/scan/bench.sh",
         R"sh(printf 'n,ms\n1,10\n' > "$1"; printf 'n,ms\n1,%s\n' "$(head -1 kernel)" > "$2")sh");
  }
  void reach_performance() const {
    reach_correctness();
    ok("gatehouse stage submit || [ $? = 3 ]; gatehouse stage review --approve --as rae");
  }
  void complete() const {
    reach_performance();
    ok("gatehouse stage submit");
    save();
  }
};

// The three scans differ in speed by a factor of ten or more, so the machine's load cannot change a verdict.
constexpr std::string_view scan_reference = R"(#include <vector>
inline void reference(const float* in, float* out, int n) {
  for (int i = 0; i < n; ++i) out[i] = in[i];
  for (int step = 1; step < n; step *= 2)
    for (int i = n - 1; i >= step; --i) out[i] += out[i - step];
}
#define __host__
#define __device__
#include "scan.cuh"
)";
constexpr std::string_view scan_test = R"(#include "reference.h"
int main() {
  for (int n : {1, 31, 1000}) {
    std::vector<float> in(n, 0.5F), wanted(n), got(n);
    reference(in.data(), wanted.data(), n);
    scan(in.data(), got.data(), n);
    if (got != wanted) return 1;
  }
})";
constexpr std::string_view scan_benchmark = R"(#include <benchmark/benchmark.h>
#include "reference.h"
void BM_scan(benchmark::State& state) {
  std::vector<float> in(state.range(0), 1), out(in);
  for (auto _ : state) (getenv("REFERENCE") ? reference : scan)(in.data(), out.data(), in.size());
}
BENCHMARK(BM_scan)->Arg(1024)->Arg(2048)->MinTime(0.002)->Repetitions(7);
BENCHMARK_MAIN();)";

std::string scan_kernel(std::string_view loop) {
  return concat("__host__ __device__ inline void scan(const float* in, float* out, int n) {\n  ", loop,
                "\n}\n");
}

TEST_F(Stages, AKernelPassesAllFiveStagesAndInvalidEventsAreRefused) {
  write("reference.h", scan_reference);
  write("test.cpp", scan_test);
  write("bench.cpp", scan_benchmark);
  begin_port();
  EXPECT_THAT(stage("start scan"), exits(1, {"already been started [workflows/started]"}));
  EXPECT_THAT(stage("submit"), exits(1, {"needs scaffold.md", "write and commit .porting/scan/scaffold.md"}));
  save(".porting/scan/scaffold.md", "Scan rows of floats.\n## Shapes\n- 1024\n- 2048\n");
  EXPECT_THAT(stage("submit --stage performance"),
              exits(1, {"performance cannot begin before scaffold has passed"}));
  EXPECT_THAT(stage("review --approve --as rae"), exits(1, {"scaffold does not take reviews"}));
  EXPECT_THAT(stage("variant scan early --strategy Guess"), exits(1, {"which has no variants"}));
  EXPECT_THAT(stage("submit"), exits(0, {"scan is at sketch, stage 2 of 5"}));
  EXPECT_THAT(stage("submit --stage scaffold"), exits(1, {"scaffold has passed, and cannot be reopened"}));

  save(".porting/scan/sketch.md", "Sum again for each element.\n");
  EXPECT_THAT(stage("submit"), exits(0, {"gatehouse stage review scan --approve"}));
  EXPECT_THAT(stage("status"), exits(3, {"sketch-review is waiting for a review"}));
  EXPECT_THAT(stage("submit"), exits(1, {"is passed by a review"}));
  EXPECT_THAT(stage("review --approve"), exits(1, {"[workflows/self-review]"}));
  EXPECT_THAT(stage("review --reject --note 'Say how rows are split' --as rae"),
              exits(0, {"is at sketch,", "Say how rows are split"}));
  save(".porting/scan/scaffold.md", "Scan rows of floats, please.\n## Shapes\n- 1024\n");
  EXPECT_THAT(stage("submit"), exits(1, {"rae has already rejected exactly this submission"}));
  save(".porting/scan/sketch.md", "A thread for each row.\n");
  EXPECT_THAT(stage("submit"), exits(0));
  save(".porting/scan/sketch.md", "Something else.\n");
  EXPECT_THAT(stage("review --approve --as rae"), exits(1, {"[workflows/changed]", "scan --reject --note"}));
  save(".porting/scan/sketch.md", "A thread for each row.\n");
  EXPECT_THAT(stage("review --approve --as rae"), exits(0, {"is at correctness"}));

  write(".porting/scan/sketch.md", "An afterthought.\n");
  EXPECT_THAT(stage("status"), exits(1, {"[workflows/frozen]"}));
  EXPECT_THAT(sh("git add -A; git commit -m Rethink"), refused("[workflows/frozen]"));
  save();
  EXPECT_THAT(stage("submit"), exits(1, {"[workflows/frozen]"}));
  EXPECT_THAT(sh("git push origin topic"), refused("[workflows/frozen]"));
  ok("eval \"$(gatehouse stage status | grep -o 'git restore[^`]*')\"");

  write(".porting/scan/test.sh", "c++ test.cpp -o numerics\n./numerics\necho PASS scan\n");
  save("scan.cuh", scan_kernel("for (int i = 0; i < n; ++i) out[i] = in[i];"));
  EXPECT_THAT(stage("submit"), exits(1, {"gate:port-tests: failed", "correctness has not passed"}));
  EXPECT_THAT(stage("review --approve --as rae"), exits(1, {"[workflows/nothing-to-review]"}));
  write("scan.cuh",
        scan_kernel(
            "for (int i = 0; i < n; ++i) { out[i] = 0; for (int j = 0; j <= i; ++j) out[i] += in[j]; }"));
  EXPECT_THAT(stage("submit"), exits(1, {"edits are not committed: scan.cuh"}));
  save();
  EXPECT_THAT(stage("submit"), exits(3, {"gate:port-tests: passed", "correctness is waiting for a review"}));
  EXPECT_THAT(stage("review --approve --as rae"), exits(0, {"is at performance"}));
  EXPECT_THAT(stage("review --reject --note Late --as rae --stage sketch-review"),
              exits(1, {"[workflows/closed]"}));
  save(".porting/scan/bench.sh",
       "c++ bench.cpp -lbenchmark -o timing\nREFERENCE=1 ./timing --benchmark_out=\"$1\"\n./timing "
       "--benchmark_out=\"$2\"\n");
  EXPECT_THAT(stage("verify --complete"), exits(1, {"[workflows/incomplete]"}));

  EXPECT_THAT(stage("variant scan early --strategy Guess"), exits(1, {"has not been measured"}));
  EXPECT_THAT(stage("submit"),
              exits(1, {"0 of 2 shapes above 0.99", "BM_scan/2048", "the results are recorded"}));
  save("scan.cuh", scan_kernel("for (int i = 0; i < n; ++i) out[i] = in[i] * i;"));
  EXPECT_THAT(stage("submit"), exits(1, {"[workflows/undeclared-variant]"}));
  EXPECT_THAT(stage("variant scan product"), exits(1, {"[workflows/no-strategy]"}));
  EXPECT_THAT(stage("variant scan product --strategy 'Multiply instead'"), exits(0));
  EXPECT_THAT(stage("variant scan other --strategy More"), exits(1, {"product has no results yet"}));
  EXPECT_THAT(stage("submit"), exits(1, {"gate:port-tests: failed", "invalid"}));
  EXPECT_THAT(stage("variant scan running --parent product --strategy More"),
              exits(1, {"product is not valid"}));
  EXPECT_THAT(stage("variant scan Product --strategy Again"), exits(1, {"[workflows/variant-name]"}));
  EXPECT_THAT(stage("variant scan running --parent baseline --strategy 'Keep the sum'"),
              exits(0, {"-SW -- :/scan.cuh`"}));
  save("scan.cuh", scan_kernel("float sum = 0; for (int i = 0; i < n; ++i) out[i] = sum += in[i];"));
  EXPECT_THAT(stage("submit"),
              exits(0, {"has passed every stage", "├ product", "└ running", "passed, best"}));
  EXPECT_THAT(stage("review --approve --as sam"), exits(1, {"[workflows/closed]"}));
  EXPECT_THAT(stage("verify --complete"), exits(1, {"[workflows/incomplete]"}))
      << "the ledger is not committed";
  ok("git commit -qam 'Finish the port'");
  EXPECT_THAT(stage("verify --complete"), exits(0));
  EXPECT_THAT(sh("git push origin topic:main"), exits(0, {"workflows passed: scan has passed every stage"}));
}

TEST_F(Stages, TheTestsMustHoldForTheFinalCodeAndNoReviewIsReopened) {
  begin_port();
  complete();
  save("README.md", "Words are no code.\n");
  EXPECT_THAT(stage("verify --complete --rerun"), exits(0, {"gate:port-bench: passed"}));
  save("kernel", "8\nwrong");
  EXPECT_THAT(sh("git push origin topic"),
              refused("the code has changed since port-tests and port-bench passed"));
  EXPECT_THAT(stage("verify --rerun"), exits(1, {"gate:port-tests: failed"}));
  EXPECT_THAT(stage("submit"), exits(1, {"gate:port-tests: failed"}));
  save();
  EXPECT_THAT(sh("git push origin topic:main"), refused("[workflows/incomplete]"));
  save("kernel", "9");
  EXPECT_THAT(stage("verify --complete"), exits(0)) << "this code has passed";
  save("kernel", "8");
  EXPECT_THAT(stage("submit"), exits(0, {"has passed every stage", "1.250×"}));
  ok("git commit -qam Recheck; git push -q origin topic:main; git switch -qc later");
  save("kernel", "7");
  EXPECT_THAT(sh("git push origin later"), accepted()) << "the task has been merged";
  EXPECT_THAT(stage("verify"), exits(0));
  EXPECT_THAT(stage("status"), exits(0, {"has been merged"}));
  EXPECT_THAT(stage("verify scan"), exits(1, {"[workflows/stale]"}));
}

TEST_F(Stages, ResultsCountOnlyUnderThePolicysSettingsAndWithEveryArtifact) {
  begin_port();
  reach_performance();
  save("kernel", "40");
  write(".gatehouse.local.yaml", "gates: {port-bench: {benchmark: {min-ratio: 0.1}}}");
  ok("gatehouse stage submit; rm .gatehouse.local.yaml");
  save();
  EXPECT_THAT(stage("verify"), exits(1, {"the gates ran under other settings"}));
  save("kernel", "9");
  ok("gatehouse stage submit; git rm -q .porting/scan/scaffold.md");
  save();
  EXPECT_THAT(stage("verify --complete"), exits(1, {"write and commit .porting/scan/scaffold.md"}));
}

TEST_F(Stages, ASlowShapeCannotBeDropped) {
  begin_port();
  reach_performance();
  save("kernel", "40");
  EXPECT_THAT(stage("submit"), exits(1, {"n=1 runs at 0.250×"}));
  ok("gatehouse stage variant scan smaller --strategy 'Measure less'");
  save(".porting/scan/bench.sh", R"(printf 'n,ms\n2,1\n' | tee "$1" > "$2")");
  EXPECT_THAT(stage("submit"), exits(1, {"n=1 was too slow before", "invalid"}));
}

TEST_F(Stages, TheBenchmarkMustMeasureEveryShapeThatWasEverDeclared) {
  begin_port();
  save(".porting/scan/scaffold.md", "No list.\n");
  EXPECT_THAT(stage("submit"), exits(1, {"[workflows/no-shapes]"}));
  save(".porting/scan/scaffold.md", "## Shapes\n- n=4096\n");
  EXPECT_THAT(stage("submit"), exits(0, {"will have to measure: n=4096"}));
  EXPECT_THAT(stage("submit"), exits(1, {"needs sketch.md", "is still the template"}));
  write(".porting/scan/scaffold.md", "## Shapes\n- n=1\n");
  write(".porting/scan/test.sh", "echo 'SKIP no GPU'; echo 'FAIL: 0'; echo PASSED");
  save(".porting/scan/sketch.md", "One pass.\n");
  ok("gatehouse stage submit; gatehouse stage review --approve --as rae");
  EXPECT_THAT(stage("submit"), exits(3, {"[gate/all-skipped]"}));
  save(".porting/scan/test.sh", "true");
  EXPECT_THAT(stage("submit"), exits(3, {"nothing shows that a test ran"}));
  write(".porting/scan/test.sh", "echo 'ok 1 - scan'");
  save(".porting/scan/bench.sh", R"(printf 'n,ms\n1,1\n' | tee "$1" > "$2")");
  ok("gatehouse stage submit || [ $? = 3 ]; gatehouse stage review --approve --as rae");
  EXPECT_THAT(stage("submit"), exits(1, {"the shape n=4096, which the benchmark does not measure"}));
}

TEST_F(Stages, StartKeepsFilesUsesGitsAuthorAndItsHintForAnIgnoredFolderWorks) {
  begin("extends: [kernel-port]\n");
  write(".gitignore", ".porting/\n*.sh\n");
  write(".porting/scan/sketch.md", "Mine.\n");
  ok(R"(gatehouse stage start scan 2>&1 | grep -o '![^`]*' > ../lines || true; cat ../lines >> .gitignore
    GIT_AUTHOR_EMAIL=wyn@example.com gatehouse stage start scan)");
  EXPECT_EQ(ok("git add -A; cd .porting/scan; git ls-files | xargs; cat sketch.md"),
            "bench.sh ledger.jsonl scaffold.md sketch.md test.sh\nMine.");
  EXPECT_THAT(read(".porting/scan/ledger.jsonl"), HasSubstr(R"("by":"wyn@example.com")"));
}

TEST_F(Stages, ASecretInTheNameOfASlowShapeStaysOutOfTheLedger) {
  const std::string secret = "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx";
  begin_port();
  reach_performance();
  write("../token", "ghp_" + secret);
  save(".porting/scan/bench.sh", R"sh(row="name,n,ms\n$(cat "$SANDBOX/token"),1,%s\n"
    printf "$row" 10 > "$1"; printf "$row" "$(cat kernel)" > "$2")sh");
  save("kernel", "40");
  EXPECT_THAT(stage("submit"), exits(1, {"the results are recorded"}));
  EXPECT_THAT(read(".porting/scan/ledger.jsonl"),
              testing::AllOf(testing::HasSubstr("[redacted]"), testing::Not(testing::HasSubstr(secret))));
  ok("gatehouse stage variant scan faster --strategy 'Do less'");
  save("kernel", "9");
  EXPECT_THAT(stage("submit"), exits(0, {"has passed every stage"}));
}

TEST_F(Stages, AMergedTaskStaysFrozenAndCoversNoLaterChange) {
  begin_port("  workflows: {required-for: ['kernel*']}\n");
  complete();
  ok("git switch -q main; git merge -q --squash topic; git commit -qm Port; git push -q; git clone -q "
     "--no-local ../remote.git ../fresh");
  move_to("fresh");
  ok("git switch -qc more");
  save("kernel2", "unreviewed");
  ok("gatehouse stage submit");
  save();
  EXPECT_THAT(sh("gatehouse ci --base main"), exits(1, {"kernel2", "[workflows/required]"}));
  save(".porting/scan/sketch.md", "Rethought.\n");
  ok("eval \"$(gatehouse stage status | grep -o 'git restore[^`]*')\"");
  EXPECT_EQ(read(".porting/scan/sketch.md"), "One pass.\n");
}

TEST_F(Stages, ALedgerOfVersionOneCanBeRead) {
  begin("extends: [kernel-port]\n");
  ok(concat("mkdir .porting; cp -r ", shell_quote(GATEHOUSE_SOURCE_DIR "/tests/data/ledger-v1"),
            " .porting/scan"));
  save("kernel", "8");
  ok("git rm -q .clang-format .gatehouse.yaml; git commit -q --no-verify -m Alone; echo 'extends: "
     "[kernel-port]' > .gatehouse.yaml");
  EXPECT_THAT(stage("verify --complete"),
              exits(0, {"has passed every stage", "baseline", "slow", "└ unrolled", "1.250×"}));
}

TEST_F(Stages, SkippedTestsDoNotPassAndAreNotRecorded) {
  REQUIRE_PROGRAM("pytest-3");
  begin_port();
  reach_correctness();
  write("test_gpu.py", "import pytest\ndef test_scan(): pytest.skip('no GPU')\n");
  save(".porting/scan/test.sh", "pytest-3 test_gpu.py");
  const std::string before = read(".porting/scan/ledger.jsonl");
  EXPECT_THAT(stage("submit"), exits(3, {"every test was skipped", "because a gate did not run"}));
  EXPECT_THAT(sh("GATEHOUSE_SKIP=port-tests gatehouse stage submit"), exits(3));
  EXPECT_EQ(read(".porting/scan/ledger.jsonl"), before);
}

TEST_F(Stages, AReviewIsTiedToTheCodeAndToSomeoneElse) {
  begin_port("  workflows: {define: {kernel-port: {stages: {correctness: {reviews: 2}}}}}\n");
  reach_correctness();
  EXPECT_THAT(stage("submit --as 'Wyn <wyn@example.com>'"), exits(3));
  EXPECT_THAT(stage("review --approve --as ' WYN@example.com'"), exits(1, {"[workflows/self-review]"}));
  EXPECT_THAT(stage("review --approve --as rae"), exits(3, {"is waiting for a review"}));
  EXPECT_THAT(stage("review --approve --as Rae"), exits(1, {"[workflows/repeated-review]"}));
  save("kernel", "8");
  EXPECT_THAT(stage("review --approve --as sam"),
              exits(1, {"[workflows/changed]", "gatehouse stage submit scan"}));
  EXPECT_THAT(stage("submit"), exits(3));
  EXPECT_THAT(stage("review --approve --as sam"), exits(3)) << "rae has approved other code";
  EXPECT_THAT(stage("review --reject --note Racy --as rae"), exits(0, {"is at correctness"}));
  EXPECT_THAT(stage("submit"), exits(1, {"[workflows/unchanged]"}));
  save("kernel", "7");
  EXPECT_THAT(stage("submit"), exits(3));
  save("kernel", "8");
  EXPECT_THAT(stage("submit"), exits(1, {"[workflows/unchanged]"}));
}

TEST_F(Stages, APullRequestIsMergedOnlyWhenComplete) {
  begin_port("  workflows: {required-for: [kernel]}\n");
  reach_correctness();
  ok("gatehouse stage submit || true");
  save();
  EXPECT_THAT(sh("git push origin topic"), exits(0, {"correctness is waiting for a review"}));
  EXPECT_THAT(sh("git push origin topic:main"), refused("blocked"));
  propose();
  EXPECT_THAT(sh("actions gatehouse ci"), exits(3, {"workflows/no-review"}));
  ok("gatehouse stage review --approve --as rae");
  save();
  propose();
  EXPECT_EQ(codes(), Strings{"workflows/incomplete"});
  ok("gatehouse stage submit");
  save();
  propose();
  EXPECT_EQ(codes(), Strings{});
  const auto evidence = json_of("gatehouse review --base main")["review"]["evidence"];
  EXPECT_EQ(evidence.at(1)["rule"], "gate:port-bench");
  EXPECT_THAT(evidence.at(1)["summary"].get<std::string>(), HasSubstr("the slowest at 1.111×"));
  EXPECT_NE(evidence.at(1)["hardware"], "");
  ok("git rm -rq .porting; git commit -qm 'Leave the workflow out'");
  propose();
  EXPECT_EQ(codes(), Strings{"workflows/required"});
}

TEST_F(Stages, CiRunsTheFinalGatesAgainOrSaysThatItCannot) {
  begin_port("gates: {port-tests: {requires: [rig]}}");
  write_script("../bin/rig", "true");
  reach_correctness();
  save(".porting/scan/test.sh", "[ -n \"$LAX\" ] && echo PASS");
  ok("export LAX=1; gatehouse stage submit || true; gatehouse stage review --approve --as rae; gatehouse "
     "stage submit");
  save();
  EXPECT_THAT(sh("LAX=1 gatehouse ci --base main"),
              exits(0, {"gate:port-tests and gate:port-bench passed again"}));
  EXPECT_THAT(sh("gatehouse ci --base main"), exits(1, {"workflows/rerun-failed"}));
  EXPECT_THAT(sh("rm ../bin/rig; gatehouse ci --base main"),
              exits(3, {"workflows/not-rerun", "it needs rig"}));
  propose(nlohmann::json::object(), "pull_request_target");
  EXPECT_THAT(sh("actions gatehouse ci"), exits(0, {"are not confirmed"}));
}

TEST_F(Stages, TheFinalGatesMayBeFollowedByAReview) {
  begin(
      "rules: {workflows: {define: {w: {stages: {go: {gates: [unit]}, signoff: {reviews: 1}}}}}}\n"
      "gates: {unit: {run: '[ -n \"$LAX\" ]', when: []}}");
  ok("gatehouse stage start one");
  save();
  ok("LAX=1 gatehouse stage submit; gatehouse stage review --approve --as rae");
  save();
  EXPECT_THAT(sh("gatehouse ci --base main"), exits(1, {"workflows/rerun-failed"}));
}

TEST_F(Stages, ALedgerIsAppendOnly) {
  begin_port();
  reach_sketch_review();
  ok("gatehouse stage review --reject --note No --as rae");
  save();
  ok("git push -q origin topic");
  const auto committing = [this](const std::string& edit) {
    return sh(concat("git reset -q --hard; L=.porting/scan/ledger.jsonl; ", edit,
                     "; git add -A; git commit -m Edit"));
  };
  EXPECT_THAT(committing("sed -i 's/\"approves\":false/\"approves\":true/' $L"),
              refused("ledger.jsonl:4: the ledger is damaged"));
  EXPECT_THAT(stage("submit"), exits(1, {"this line was edited", "git restore"}));
  EXPECT_THAT(committing("sed -i 2d $L"), refused("an earlier line was removed"));
  EXPECT_THAT(committing("truncate -s -20 $L"), refused("not a complete event"));
  EXPECT_THAT(committing("sed -i '$d' $L"), refused("[workflows/rewritten]"));
  EXPECT_THAT(stage("review --approve --as sam"), exits(1, {"[workflows/rewritten]"}));
  EXPECT_THAT(committing("rm $L"), refused("[workflows/no-ledger]"));
  EXPECT_THAT(stage("start scan"), exits(1, {"its ledger was deleted"}));
  EXPECT_THAT(committing("cp -r .porting/scan .porting/sort"), refused("this is the ledger of scan"));
  EXPECT_THAT(committing("sed -i 's/\"version\":1/\"version\":2/' $L"), refused("upgrade Gatehouse"));
  EXPECT_THAT(committing(R"(sed -i -e 's/$/\r\n/' -e '1s/^/\xEF\xBB\xBF/' $L)"), accepted());
  EXPECT_THAT(stage("status"), exits(0, {"rae has rejected the submission"}));
  ok("git reset -q --hard origin/topic; sed -i '$d' .porting/scan/ledger.jsonl; git commit -qa --amend "
     "--no-edit --no-verify");
  EXPECT_THAT(sh("git push --force origin topic"), refused("[workflows/rewritten]"));
}

TEST_F(Stages, AFolderCanBeAFrozenArtifact) {
  begin(
      "rules: {workflows: {define: {w: {stages: {plan: {artifacts: [cases], freeze: [cases]}, go: "
      "{artifacts: [done.md]}}}}}}");
  ok("gatehouse stage start one");
  save(".stages/one/cases.md", "Not in the folder.\n");
  EXPECT_THAT(stage("submit"), exits(1, {"needs cases"}));
  save(".stages/one/cases/a.md", "One.\n");
  EXPECT_THAT(stage("submit"), exits(0, {"is at go"}));
  save(".stages/one/cases.md", "Still not in the folder.\n");
  EXPECT_THAT(stage("verify"), exits(0));
  for (const char* edit : {"echo Two > a.md", "echo Two > b.md", "mv a.md b.md"}) {
    ok(concat("cd .stages/one/cases; ", edit));
    save();
    EXPECT_THAT(stage("verify"), exits(1, {"[workflows/frozen]"})) << edit;
    ok("git reset -q --hard HEAD^");
  }
}

TEST_F(Stages, ATaskCannotBeStartedUnderALooserPolicy) {
  begin("extends: [kernel-port]\n");
  write("../loose.yaml",
        "rules: {workflows: {define: {kernel-port: {folder: .porting, stages: {scaffold: {}}}}}}");
  ok("gatehouse stage start scan --policy ../loose.yaml; gatehouse stage submit --policy ../loose.yaml");
  save();
  EXPECT_THAT(stage("verify"), exits(1, {"the policy requires scaffold.md in scaffold"}));
}

TEST_F(Stages, AKilledSubmissionLeavesTheLedgerIntact) {
  begin_port();
  reach_correctness();
  save(".porting/scan/test.sh",
       R"([ -e "$SANDBOX/pids" ] || { echo $$ > "$SANDBOX/pids"; sleep 100; }; echo PASS)");
  const std::string before = read(".porting/scan/ledger.jsonl");
  signal_midway("gatehouse stage submit", "KILL");
  EXPECT_EQ(survivors(), "");
  EXPECT_EQ(read(".porting/scan/ledger.jsonl"), before);
  EXPECT_THAT(stage("submit"), exits(3, {"correctness is waiting for a review"}));
  EXPECT_THAT(read(".porting/scan/ledger.jsonl"), testing::StartsWith(before));
}

TEST_F(Stages, AReviewMustBeSignedByItsReviewer) {
  REQUIRE_PROGRAM("ssh-keygen");
  begin_port("  workflows: {signed-reviews: true}\n");
  reach_sketch_review();
  save();
  ok(R"sh(for who in rae wyn; do
      ssh-keygen -qt ed25519 -N '' -f ../$who; echo "$who@example.com $(cat ../$who.pub)" >> ../signers
    done
    git config gpg.format ssh; git config gpg.ssh.allowedSignersFile "$SANDBOX/signers"
    gatehouse stage review --approve --as 'Rae <rae@example.com>'; git commit -qam Review)sh");
  EXPECT_THAT(sh("git push origin topic"), refused("[workflows/unsigned-review]"));
  ok(R"(git commit -q --amend --no-edit -S"$SANDBOX/wyn")");
  EXPECT_THAT(sh("git push origin topic"), refused("[workflows/unsigned-review]"));
  ok(R"(git commit -q --amend --no-edit -S"$SANDBOX/rae")");
  EXPECT_THAT(sh("git push origin topic"), accepted());
  ok(R"(git reset -q --soft main; git commit -qm 'All in one' -S"$SANDBOX/rae")");
  EXPECT_THAT(stage("verify"), exits(1, {"has signed both a submission and this review"}));
}

TEST_F(Stages, BadUsageNamesTheRemedy) {
  begin();
  EXPECT_THAT(stage("start scan"), exits(2, {"add `kernel-port`"}));
  write(".gatehouse.yaml", "extends: [kernel-port]\n");
  EXPECT_THAT(stage("status"), exits(2, {"gatehouse stage start NAME"}));
  EXPECT_THAT(stage("verify"), exits(3, {"has no ledger"}));
  EXPECT_THAT(stage("start ../up"), exits(2, {"not a valid name"}));
  EXPECT_THAT(stage("start scan --workflow kernel-prot"), exits(2, {"did you mean 'kernel-port'"}));
  EXPECT_THAT(sh("echo '*.jsonl' > .gitignore; gatehouse stage start scan"), exits(2, {"git ignores"}));
  ok("rm .gitignore; gatehouse stage start scan; gatehouse stage start sort");
  EXPECT_THAT(stage("submit"), exits(2, {"name one of: scan, sort"}));
  EXPECT_THAT(stage("submit sacn"), exits(2, {"did you mean 'scan'"}));
  EXPECT_THAT(stage("review scan"), exits(2, {"--approve or --reject"}));
  EXPECT_THAT(stage("review scan --reject"), exits(2, {"--note"}));
  EXPECT_THAT(stage("submit scan --as ' '"), exits(2, {"not clear who"}));
  write(".gatehouse.yaml", "rules: {workflows: {define: {w: {stages: {look: {reviews: 1}}}}}}\n");
  EXPECT_THAT(stage("start scan"), exits(2, {".gatehouse.yaml:1: nothing is submitted for 'look'"}));
}

}  // namespace
}  // namespace gatehouse::test
