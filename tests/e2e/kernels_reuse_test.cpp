// Which sources a change affects, and which results are cached.

#include "support/kernel_sandbox.hpp"

namespace gatehouse::test {
namespace {

using KernelReuse = KernelSandbox;

TEST_F(KernelReuse, HeaderChangeBuildsItsUsersOnly) {
  write("include/inner.h", "constexpr int width = 1;\n");
  write("include/outer.h", "#include \"inner.h\"\n");
  write("uses.cu", "#include <outer.h>\nstatic_assert(width == 1);\n");
  write("other.cu", plain_kernel);
  start_with("paths: ['*.cu'], include: [include]");
  write("include/inner.h", "constexpr int width = 2;\n");
  EXPECT_THAT(check(), exits(1, {"uses.cu:2: static assertion failed"}));
  EXPECT_EQ(compiled(), "uses.cu:sm_80 uses.cu:sm_80");
  EXPECT_THAT(sh("kernels-check"), exits(1, {"failed (cached)"}));
  EXPECT_EQ(nvcc_calls(), 0);
}

TEST_F(KernelReuse, HeaderUnderCudaArchAffectsThatArchitectureOnly) {
  write("a.cu",
        "#if __CUDA_ARCH__ >= 900\n#include \"hopper.cuh\"\n#endif\n#ifndef __CUDA_ARCH__\n#include "
        "\"host.h\"\n#endif\n");
  write("hopper.cuh", "");
  write("host.h", "");
  start_with("arch: [sm_80, sm_90]");
  write("hopper.cuh", "__device__ int f() { return nope; }\n");
  EXPECT_THAT(check(), exits(1, {"hopper.cuh:1: identifier \"nope\" is undefined (sm_90)"}));
  EXPECT_THAT(compiled(), Not(HasSubstr("sm_80")));
  ok("git reset -q --hard main; echo '#error host' > host.h");
  EXPECT_THAT(check(), exits(1, {"host.h:1: #error host (sm_80, sm_90)"}));
}

TEST_F(KernelReuse, NewHeaderThatShadowsAnOldOne) {
  write("second/lib/config.h", "");
  write("first/keep.txt", "");
  write("src/a.cu", "#include \"lib/config.h\"\n");
  start_with("include: [first, second]");
  ok("kernels-check --all");
  // The last is included only by the toolkit's own headers.
  for (const char* shadow : {"first/lib/config.h", "src/lib/config.h", "first/limits.h"}) {
    ok("git reset -q --hard main");
    write(shadow, "#error shadowed\n");
    EXPECT_THAT(check(), exits(1, {concat(shadow, ":1: #error shadowed")}));
    EXPECT_THAT(sh("kernels-check --all"), exits(1, {"#error shadowed"}));
  }
  ok("git reset -q --hard main; rm ../calls");
  write("elsewhere/lib/config.h", "#error never found\n");
  EXPECT_THAT(check("--all"), exits(0, {"0 compiled, 1 reused"}));
}

TEST_F(KernelReuse, HeaderThatIsUncoveredProbedComputedOrLinked) {
  write("first/config.h", "");
  write("second/config.h", "#error uncovered\n");
  write("real/linked.h", "");
  write("table.txt", "");
  write("a.cu",
        "#include <config.h>\n#include \"alias/linked.h\"\n#define TABLE \"table.txt\"\n#include TABLE\n"
        "#if __has_include(\"option.h\")\n#error probed\n#endif\n");
  ok("ln -s real alias");
  start_with("include: [first, second]");
  ok("kernels-check --all");
  for (const auto& [edit, error] :
       {std::pair("git rm -q first/config.h", "#error uncovered"),
        {"touch option.h", "#error probed"},
        {"echo '#error computed' > table.txt", "#error computed"},
        {"echo '#error linked' > real/linked.h", "real/linked.h:1: #error linked"},
        {"ln -sfn first alias", "alias/linked.h is not found"}}) {
    ok(concat("git reset -q --hard main; ", edit));
    EXPECT_THAT(check(), exits(1, {error}));
  }
}

TEST_F(KernelReuse, HeaderWhoseNameAMacroMakes) {
  write("table.tbl", "");
  write("a.cu",
        "#define TEXT(x) #x\n#include TEXT(table.tbl)\n#define HAS(x) __has_include(x)\n#if "
        "HAS(\"option.h\")\n#error probed\n#endif\n");
  start_with("");
  ok("kernels-check --all; echo '#error computed' > table.tbl");
  EXPECT_THAT(check(), exits(1, {"#error computed"}));
  ok("git reset -q --hard main; touch option.h");
  EXPECT_THAT(check(), exits(1, {"#error probed"}));
}

TEST_F(KernelReuse, SubmoduleThatLacksACommitBlocksOnlyItsUsers) {
  ok(R"(git init -q ../lib; cd ../lib; touch lib.h; git add -A; git commit -qm Lib
    cd ../repo; git init -q; git submodule -q add "file://$SANDBOX/lib" lib)");
  write("uses.cu", "#include \"lib/lib.h\"\n");
  start_with("");
  ok("cd ../lib; echo 'int x;' > lib.h; git commit -qam More; cd ../repo; git -C lib pull -q; git commit "
     "-qam Bump");
  ok("git clone -q --recurse-submodules --shallow-submodules . ../shallow; git clone -q . ../plain");
  move_to("shallow");
  EXPECT_THAT(sh("kernels-check --base HEAD~"),
              exits(3, {"the base needs a commit of lib", "git -C lib fetch"}));
  ok("git checkout -q origin/main");
  commit_unchecked("other.cu", "");
  EXPECT_THAT(sh("kernels-check --base HEAD~"), exits(0, {"1 compiled"}));
  move_to("plain");
  EXPECT_THAT(sh("git rm -q lib; git commit -qm Drop; kernels-check --base HEAD~"),
              refused("lib/lib.h is not found"));
}

TEST_F(KernelReuse, HeadersInASubmodule) {
  ok(R"(git init -q ../lib; cd ../lib; echo 'constexpr int width = 1;' > lib.h; touch other.h; git add -A; git commit -qm Lib
    cd ../repo; git init -q; git submodule -q add "$SANDBOX/lib" extern/lib)");
  write("a.cu", "#include <lib.h>\nstatic_assert(width == 1);\n");
  start_with("include: [extern/lib]");
  ok("cd extern/lib; echo 'int x;' > other.h; git commit -qam Other");
  EXPECT_THAT(check(), exits(0, {"affects no CUDA source"}));
  ok("cd extern/lib; echo 'constexpr int width = 2;' > lib.h; git commit -qam Wider; git checkout -q HEAD~1 "
     "-- lib.h");
  EXPECT_THAT(check(), exits(1, {"a.cu:2: static assertion failed"}));
  ok("git clone -q . ../clone");
  move_to("clone");
  EXPECT_THAT(sh("kernels-check --base origin/main"),
              exits(3, {"lib.h is not found", "git submodule update"}));
}

TEST_F(KernelReuse, ResultsHoldAcrossBranchesAndClones) {
  write("a.cu", plain_kernel);
  write("b.cu", concat("#line 1 \"template.in\"\n", plain_kernel));
  start_with("arch: [sm_80, sm_90]");
  EXPECT_EQ(query_json("data['compiled'], data['reused']", "--all"), "4 0");
  compiled();
  commit_unchecked("a.cu", concat(plain_kernel, "int more;\n"));
  EXPECT_EQ(query_json("data['compiled'], data['reused'], data['base_compiled'], data['scanned']"),
            "2 0 0 0");
  EXPECT_EQ(compiled(), "a.cu:sm_80 a.cu:sm_90");
  ok("git commit -q --amend -m Reworded; git worktree add -q -b twin ../twin; git clone -q . ../clone");
  for (const char* folder : {"repo", "twin", "clone"}) {
    move_to(folder);
    EXPECT_EQ(query_json("data['compiled'], data['reused'], result['cached']", "--all"), "0 4 True");
  }
  EXPECT_EQ(nvcc_calls(), 0);
}

TEST_F(KernelReuse, ResultIsNotReusedWithOtherFlagsToolkitOrForeignHeader) {
  write("../sdk/sdk.h", "");
  write("a.cu", "#include <sdk.h>\n");
  start_with("include: [../sdk]");
  ok("kernels-check --all");
  for (const char* change :
       {"echo 'int x;' > ../sdk/sdk.h", "sed -i 's/include:/flags: -DX, include:/' .gatehouse.yaml",
        R"(sed -i '2s/^/[ $1 != --version ] || echo Patched; /' ../bin/nvcc)",
        "find ~/.cache/gatehouse/entries-v1 -type f -exec truncate -s -1 {} +"}) {
    ok(change);
    EXPECT_EQ(query_json("data['compiled']", "--all"), "1") << change;
  }
  EXPECT_EQ(query_json("data['compiled']", "--all"), "0");
  EXPECT_EQ(query_json("data['compiled']", "--all --no-cache"), "1");
}

TEST_F(KernelReuse, SourceThatCannotCompileHereDoesNotBlockOtherChanges) {
  write("needs_sdk.cu", "#include <vendor/sdk.h>\n");
  write("a.cu", "#include <a.h>\n");
  write("include/a.h", "");
  start_with("include: [include]");
  write("include/a.h", "int x;\n");
  EXPECT_THAT(check(), exits(0, {"kernels: passed", "1 source"}));
}

TEST_F(KernelReuse, ShardsDivideTheWorkAndTheFirstRunsTheTests) {
  write("a.cu", "");
  write("b.cu", "");
  write("c.cu", "");
  start_with("tests: unit", "gates: {unit: 'true'}");
  EXPECT_THAT(sh("kernels-check --all --shard 1/2"), exits(0, {"gate:unit: passed"}));
  EXPECT_EQ(compiled(), "a.cu:sm_80 c.cu:sm_80");
  EXPECT_THAT(sh("kernels-check --all --shard 2/2"), exits(0, {"(shard 2/2)", "it runs in shard 1"}));
  EXPECT_EQ(compiled(), "b.cu:sm_80");
  EXPECT_THAT(sh("kernels-check --all --shard 4/4"), exits(0, {"this shard has nothing to build"}));
}

TEST_F(KernelReuse, JobLimitIsKept) {
  for (const char* name : {"a.cu", "b.cu", "c.cu"}) {
    write(name, "#error quick\n");
  }
  start_with("jobs: 3");
  before_nvcc(
      R"(case "$*" in *.cu) mkdir -p "$SANDBOX/busy/$$"; sleep 0.5; ls "$SANDBOX/busy" | wc -l >> "$SANDBOX/counts"
    sleep 0.2; rmdir "$SANDBOX/busy/$$" ;; esac)");
  const std::string most = " > /dev/null 2>&1 || sort ../counts | tail -1; rm ../counts";
  EXPECT_EQ(ok("kernels-check --all" + most), "3");
  EXPECT_EQ(ok("kernels-check --all -j 1" + most), "1");
}

TEST_F(KernelReuse, CompilerCacheAsLauncherGivesTheSameFigures) {
  REQUIRE_PROGRAM("ccache");
  ok("rm ../bin/nvcc");
  write("a.cu", spilling_kernel("mix(float* x)", "60"));
  start_with("launcher: ccache");
  const std::string figures = query_json("kernels", "--all");
  EXPECT_THAT(figures, HasSubstr("'block_size': 1024"));
  EXPECT_EQ(query_json("kernels", "--all --no-cache"), figures);
  EXPECT_EQ(ok("ccache --print-stats | awk '/_cache_hit/ { hits += $2 } END { print hits }'"), "1");
  write(".gatehouse.yaml", "rules: {kernels: {launcher: no-such-cache}}");
  EXPECT_THAT(sh("kernels-check --all --no-cache"), exits(3, {"the launcher no-such-cache is not on PATH"}));
}

TEST_F(KernelReuse, IgnoredFolderIsLinkedInAndWatched) {
  write(".gitignore", "/deps\n");
  write("deps/dep.h", "");
  write("a.cu", "#include <dep.h>\n");
  start_with("include: deps, link: deps");
  EXPECT_THAT(sh("kernels-check --all"), accepted());
  write("deps/dep.h", "#error updated\n");
  EXPECT_THAT(sh("kernels-check --all"), exits(1, {"#error updated"}));
  EXPECT_THAT(sh("gatehouse cache clear; ls deps"), exits(0, {"snapshots: 0", "dep.h"}));
}

}  // namespace
}  // namespace gatehouse::test
