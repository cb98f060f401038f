// Compile errors, and whether they count against the change, older code or the machine.

#include "support/kernel_sandbox.hpp"

namespace gatehouse::test {
namespace {

using KernelBuild = KernelSandbox;

TEST_F(KernelBuild, ErrorOnOneArchitectureOnly) {
  write("k/a.cu", plain_kernel);
  start_with("arch: [sm_75, sm_80]");
  write("k/a.cu", "\n__global__ void sum(int* x) { *x = __reduce_add_sync(~0, *x); }\n");
  EXPECT_THAT(
      check(),
      exits(1, {"k/a.cu:2: identifier \"__reduce_add_sync\" is undefined (sm_75) [kernels/compile]"}));
  EXPECT_THAT(sh("kernels-check --arch 8.0"), accepted());
  EXPECT_EQ(query_json("findings[0]['path'], findings[0]['line']"), "k/a.cu 2");
}

TEST_F(KernelBuild, InstructionThatPtxasRejectsIsShownAtItsSourceLine) {
  write(
      "fence.cuh",
      "#pragma once\n__device__ inline void fence() {\n  asm volatile(\"wgmma.fence.sync.aligned;\");\n}\n");
  start_with("arch: [sm_80, sm_90a]");
  write("a.cu", "#include \"fence.cuh\"\n__global__ void k() { fence(); }\n");
  EXPECT_THAT(check(),
              exits(1, {"fence.cuh:3: Instruction 'wgmma.fence' not supported on .target 'sm_80' (sm_80)"}));
}

TEST_F(KernelBuild, HostOnlyError) {
  write("a.cu", plain_kernel);
  start_with("");
  write("a.cu", concat(plain_kernel, "#ifndef __CUDA_ARCH__\nint host() { return missing; }\n#endif\n"));
  EXPECT_THAT(check(), exits(1, {"a.cu:3: identifier \"missing\" is undefined"}));
}

TEST_F(KernelBuild, ErrorInAForeignHeaderIsShownWhereTheRepositoryLedToIt) {
  write("../sdk/sdk.h", "template <class T> int size_of(T value) { return value.size(); }\n");
  start_with("include: [$SANDBOX/sdk]");
  write("a.cu", "#include <sdk.h>\n\nint f() { return size_of(1); }\n");
  EXPECT_THAT(check(), exits(1, {"a.cu:3: expression must have class type", "sdk/sdk.h(1): error"}));
}

TEST_F(KernelBuild, PushCompilesItsCommitForPushArch) {
  write("a.cu", plain_kernel);
  start_with("arch: [sm_80, sm_90], push-arch: [sm_90]");
  commit_unchecked("a.cu", "__global__ void k() { nope(); }\n");
  write("a.cu", concat(plain_kernel, "// fixed\n"));
  EXPECT_THAT(sh("git push -q origin work"), refused("a.cu:1: identifier \"nope\" is undefined (sm_90)"));
  EXPECT_THAT(sh("git commit -qam Fix; git push -q origin work"), exits(0, {"gatehouse: kernels passed"}));
  EXPECT_THAT(compiled(), Not(HasSubstr("sm_80")));
}

TEST_F(KernelBuild, CommitPushedPastTheHookIsCheckedOnItsWayToTrunk) {
  start_with("");
  commit_unchecked("a.cu", "#error no\n");
  ok("git push -q --no-verify origin work");
  EXPECT_THAT(sh("git push -q origin work:main"), refused("a.cu:1: #error no"));
}

TEST_F(KernelBuild, PushStopsAtTheFirstFailure) {
  start_with("jobs: 2");
  before_nvcc(R"(case "$*" in
    *a.cu) until [ -e "$SANDBOX/pids" ]; do sleep 0.02; done ;;
    *b.cu) echo $$ > "$SANDBOX/pids"; sleep 100 ;;
  esac)");
  write("a.cu", "#error no\n");
  write("b.cu", plain_kernel);
  write("c.cu", plain_kernel);
  commit_all();
  EXPECT_THAT(sh("git push -q origin work"), refused("2 not built"));
  EXPECT_EQ(compiled(), "a.cu:sm_80 b.cu:sm_80");
  EXPECT_EQ(survivors(), "");
}

TEST_F(KernelBuild, OldErrorBlocksAnEditAndANewOneBesideItFails) {
  write("a.cu", "int f() { return old; }\n");
  start_with("");
  write("a.cu", "// moved down\nint f() { return old; }\n");
  EXPECT_THAT(check(), exits(3, {"a.cu:2: not checked, as the base does not compile either"}));
  EXPECT_EQ(query_json("data['unchecked'][0]['file']"), "a.cu");
  write("a.cu", "int f() { return old; }\nint g() { return fresh; }\n");
  EXPECT_THAT(check(), exits(1, {"a.cu:2: identifier \"fresh\""}));
}

TEST_F(KernelBuild, NewArchitectureOrFlagInThePolicyIsCompiled) {
  write("a.cu", "#if __CUDA_ARCH__ == 750 || defined(OOPS)\n#error not here\n#endif\n");
  start_with("arch: [sm_80]");
  write(".gatehouse.yaml", "rules: {kernels: {arch: [sm_75, sm_80]}}");
  EXPECT_THAT(check(), exits(1, {"a.cu:2: #error not here (sm_75)"}));
  EXPECT_THAT(compiled(), Not(HasSubstr("sm_80")));
  write(".gatehouse.yaml", "rules: {kernels: {arch: [sm_80], flags: -DOOPS}}");
  EXPECT_THAT(check(), exits(1, {"#error not here (sm_80)"}));
}

TEST_F(KernelBuild, MissingHeaderBlocksOnlyIfTheChangeIsNotTheCause) {
  write("a.cu", "#include <vendor/sdk.h>\n");
  write("b.cu", "#include \"own.h\"\n");
  write("own.h", "");
  start_with("");
  write("a.cu", "#include <vendor/sdk.h>\nint x;\n");
  EXPECT_THAT(check(), exits(3, {"a.cu:1: vendor/sdk.h is not found, nor was it at the base"}));
  ok("git reset -q --hard main; echo '#include <vendor/sdk.h>' > new.cu");
  EXPECT_THAT(check(), exits(3, {"new.cu:1: vendor/sdk.h is not found"}));
  ok("git reset -q --hard main; git rm -q own.h");
  EXPECT_THAT(check(), exits(1, {"b.cu:1: own.h is not found"}));
  ok("git reset -q --hard main; touch forgotten.h");
  commit_unchecked("new.cu", "#include \"forgotten.h\"\n");
  EXPECT_THAT(sh("kernels-check"), exits(1, {"commit the header"}));
}

TEST_F(KernelBuild, WithoutNvccOnlyAChangeToKernelsIsBlocked) {
  write("a.cu", plain_kernel);
  start_with("include: .");
  const std::string bare = only_on_path("git");
  ok("mkdir docs scripts; touch README.md scripts/release; ln -s ../README.md docs/index.md");
  commit_all();
  EXPECT_THAT(sh(bare + "kernels-check"), exits(0, {"the change affects no CUDA source"}));
  commit_unchecked("a.cu", "int x;\n");
  EXPECT_THAT(sh(bare + "kernels-check"), exits(3, {"nvcc is not on PATH [kernels/no-nvcc]"}));
  EXPECT_THAT(sh(bare + "gatehouse doctor"), exits(3, {"[kernels/no-nvcc]"}));
  write(".gatehouse.yaml", "rules: {kernels: {if-missing: skip}}");
  EXPECT_THAT(sh(bare + "kernels-check"), exits(0, {"kernels: skipped", "not run: nvcc is not on PATH"}));
  write(".gatehouse.yaml", "rules: {kernels: error}");
  EXPECT_THAT(sh("git rm -q a.cu; " + bare + "gatehouse doctor").output, HasSubstr("nvcc is not needed"));
}

TEST_F(KernelBuild, WhatTheToolchainCannotDoIsBlocked) {
  write("a.cu", plain_kernel);
  start_with("");
  write("a.cu", "int x;\n");
  EXPECT_THAT(check("--arch sm_20"), exits(3, {"cannot build for sm_20", "choose from sm_"}));
  EXPECT_THAT(sh("kernels-check --arch sm_80a"), exits(3, {"cannot build for sm_80a"}));
  EXPECT_THAT(sh("NVCC_APPEND_FLAGS=--bogus kernels-check"), exits(3, {"Unknown option '--bogus'"}));
  EXPECT_THAT(sh("NVCC_CCBIN=/no/such/gcc kernels-check"), exits(3, {"[kernels/compiler]"}));
  before_nvcc(R"(case "$*" in *a.cu) echo Killed; exit 137 ;; esac)");
  EXPECT_THAT(sh("kernels-check"), exits(3, {"nvcc was killed or ran out of resources"}));
}

TEST_F(KernelBuild, UnreadableReportOfPtxasIsNeverZeroSpills) {
  start_with("");
  commit_unchecked("a.cu", spilling_kernel("mix(float* x)", "60"));
  for (const char* damage : {"d", "s/spill stores/Auslagerungen/", "/Compiling entry/,$d"}) {
    before_nvcc(concat(R"(case "$*" in *a.cu) "$REAL_NVCC" "$@" 2>&1 | sed ')", damage, "'; exit ;; esac"));
    EXPECT_THAT(sh("kernels-check"), exits(3, {"the report of ptxas cannot be read"})) << damage;
  }
  before_nvcc("");
  EXPECT_THAT(sh("kernels-check"), exits(1, {"[kernels/spill]"}));
}

TEST_F(KernelBuild, FileNameNeverReachesAShell) {
  start_with("");
  write("a$(touch $SANDBOX-marker).cu", plain_kernel);
  EXPECT_THAT(check(), exits(3, {"[kernels/file-name]"}));
  EXPECT_EQ(compiled(), "");
  ok("git reset -q --hard main");
  write("-odd é/it's (1).cu", "\xEF\xBB\xBF#include \"a b.h\"\r\n");
  write("-odd é/a b.h", "\r\nint x = y;\r\n");
  EXPECT_THAT(check(), exits(1, {"-odd é/a b.h:2: identifier \"y\""}));
}

TEST_F(KernelBuild, KillInMidBuildLeavesNoChildAndNoVerdict) {
  start_with("");
  commit_unchecked("a.cu", spilling_kernel("mix(float* x)", "60"));
  for (const char* signal : {"KILL", "INT"}) {
    before_nvcc(R"(case "$*" in *a.cu) "$REAL_NVCC" "$@" & sleep 0.3; echo $$ $! > "$SANDBOX/p"
      mv "$SANDBOX/p" "$SANDBOX/pids"; sleep 100 ;; esac)");
    signal_midway("git push origin work", signal);
    EXPECT_EQ(survivors(), "") << signal;
    ok("rm ../pids");
  }
  before_nvcc("");
  EXPECT_THAT(sh("git push -q origin work"), refused("[kernels/spill]"));
  EXPECT_EQ(ok("git status --short; ls ../tmp"), "");
}

TEST_F(KernelBuild, IndexIsBuiltOnlyOnRequest) {
  start_with("");
  ok("echo '#error staged' > a.cu; git add a.cu; echo > a.cu");
  EXPECT_THAT(sh("kernels-check --staged"), exits(1, {"#error staged"}));
  EXPECT_THAT(sh("gatehouse check --staged --only kernels"), exits(1, {"#error staged"}));
  EXPECT_THAT(sh("git commit -qm Add"), accepted());
}

TEST_F(KernelBuild, BadUsageIsOneLine) {
  start_with("");
  for (const auto& [options, problem] : {std::pair("--arch hopper", "'hopper' is not a GPU architecture"),
                                         {"--shard 0/2", "with I from 1 to N"},
                                         {"--shard 3", "with I from 1 to N"},
                                         {"-j many", "--jobs 'many'"},
                                         {"--all --staged", "kernels-check --help"}}) {
    EXPECT_THAT(sh(concat("kernels-check ", options)), exits(2, {problem}));
  }
  EXPECT_THAT(sh("kernels-check --all"), exits(0, {"[kernels/no-sources]"}));
  write(".gatehouse.yaml", "rules: {kernels: off}");
  EXPECT_THAT(sh("kernels-check"), exits(0, {"the policy has this rule off"}));
}

TEST_F(KernelBuild, OnlyTheProjectsOwnTrunkCountsAsABase) {
  start_with("");
  commit_unchecked("a.cu", "#error no\n");
  ok("git init -q --bare ../other.git; git remote add backup ../other.git; git push -q --no-verify backup "
     "work:main");
  EXPECT_THAT(sh("git push -q origin work:main"), refused("#error no"));
  EXPECT_THAT(sh("git remote rename backup upstream; git push -q origin work:main"), accepted());
}

TEST_F(KernelBuild, OldErrorsDoNotInterruptThePush) {
  write("a.cu", "#include \"all.h\"\n#error old\n");
  write("b.cu", "#include \"all.h\"\n");
  write("all.h", "");
  start_with("jobs: 2");
  commit_unchecked("all.h", "int more;\n");
  EXPECT_THAT(sh("git push -q origin work"), exits(0, {"[kernels/already-broken]"}));
  EXPECT_EQ(compiled(), "a.cu:sm_80 a.cu:sm_80 b.cu:sm_80 b.cu:sm_80");
}

TEST_F(KernelBuild, CodeErrorIsNotTakenForAMachineFailure) {
  write("a.cu", "#ifdef _WIN32\n#include <windows.h>\n#endif\n");
  start_with("if-missing: skip");
  write("a.cu", "#include <windows.h>\n");
  EXPECT_THAT(check(), exits(1, {"windows.h is not found"}));
  write("a.cu", "static_assert(false, \"the tile runs out of memory\");\n");
  EXPECT_THAT(check(), exits(1, {"[kernels/compile]"}));
}

TEST_F(KernelBuild, SourceThatIsNoLongerExcludedIsCompiled) {
  write("a.cu", "#error old\n");
  write("b.cu", "");
  start_with("exclude: a.cu");
  write(".gatehouse.yaml", "rules: {kernels: {}}");
  EXPECT_THAT(check(), exits(1, {"a.cu:1: #error old"}));
}

TEST_F(KernelBuild, UncheckedCodeIsReported) {
  write("inc/a.h", "");
  write("src/a.cu", "#include <a.h>\n");
  start("rules: {format: off}");
  ok("git checkout -qb work; git rm -q inc/a.h");
  EXPECT_THAT(check(), exits(1, {"a.h is not found", "its settings are guessed"}));
  EXPECT_THAT(sh("gatehouse doctor").output, HasSubstr("the policy has no `kernels` rule"));
  write(".gatehouse.yaml", "rules: {kernels: {paths: scr/}}");
  write("src/a.cu", "");
  EXPECT_THAT(sh("kernels-check --all"),
              exits(3, {"[kernels/no-sources]", "your edits to src/a.cu were not checked"}));
}

TEST_F(KernelBuild, PushArchAddsNothingToTheProjectsOwnList) {
  start_with("flags: -arch=sm_90, push-arch: sm_80");
  commit_unchecked("a.cu", plain_kernel);
  ok("git push -q origin work");
  EXPECT_EQ(compiled(), "a.cu:sm_90");
}

TEST_F(KernelBuild, BareCloneUsesTheCommitsPolicy) {
  start_with("flags: -DOOPS");
  commit_unchecked("a.cu", "#ifdef OOPS\n#error no\n#endif\n");
  ok("git clone -q --bare . ../bare.git");
  move_to("bare.git");
  EXPECT_THAT(sh("gatehouse check --base main --head work"), exits(1, {"#error no"}));
  EXPECT_THAT(sh("kernels-check --all --head work"), exits(1, {"#error no"}));
}

}  // namespace
}  // namespace gatehouse::test
