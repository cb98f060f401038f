// Registers, spills and occupancy, compared with the base.

#include "support/kernel_sandbox.hpp"

namespace gatehouse::test {
namespace {

using KernelResources = KernelSandbox;

const std::string spilling = spilling_kernel("mix(float* x)", "60");

TEST_F(KernelResources, NewSpillFailsWithItsLineAndATable) {
  write("a.cu", spilling_kernel("mix(float* x)", "4"));
  start_with("");
  write("a.cu", spilling);
  EXPECT_THAT(check(), exits(1, {"a.cu:2: mix spills registers", "(sm_80) [kernels/spill]", "Spill stores",
                                 " -> 32 "}));
  EXPECT_EQ(query_json("*[kernels[0][key] for key in ('name', 'file', 'arch', 'registers', 'shared', "
                       "'base_spill_stores')]"),
            "mix(float*) a.cu sm_80 32 0 0");
  const std::string from_ptxas =
      ok("nvcc -c -arch=sm_80 -Xptxas -v a.cu -o ../a.o 2>&1 | grep 'stack frame'");
  EXPECT_EQ(
      query_json("'{stack} bytes stack frame, {spill_stores} bytes spill stores, {spill_loads} bytes spill "
                 "loads'.format(**kernels[0])"),
      from_ptxas);
  EXPECT_THAT(sh("kernels-check --format markdown"),
              exits(1, {"| `mix` | `a.cu` | `sm_80` | ", "- **error** `a.cu:2`", "no kernel was run"}));
}

TEST_F(KernelResources, OldSpillPassesUntilItGrows) {
  write("a.cu", spilling);
  start_with("");
  write("a.cu", concat("// A remark\n", spilling, plain_kernel));
  EXPECT_THAT(check(), exits(0, {"kernels: passed", "scale (new)"}));
  write("a.cu", spilling_kernel("mix(float* x)", "50"));
  EXPECT_THAT(check(), accepted());
  write("a.cu", spilling_kernel("mix(float* x)", "70"));
  EXPECT_THAT(check(), exits(1, {"mix spills more"}));
}

TEST_F(KernelResources, WholeTreeWarnsOfEverySpill) {
  write("a.cu", spilling);
  start_with("");
  EXPECT_THAT(sh("kernels-check --all"), exits(0, {"kernels: warning", "[kernels/spill]"}));
  write(".gatehouse.yaml", "rules: {kernels: {whole-tree: error}}");
  EXPECT_THAT(sh("kernels-check --all"), exits(1, {"[kernels/spill]"}));
}

TEST_F(KernelResources, TemplatesAndAnonymousNamespacesKeepTheirNames) {
  const auto source = [](std::string_view launches) {
    return concat("namespace {\nnamespace ops {\ntemplate <int N>\n", spilling_kernel("mix(float* x)", "N"),
                  "}\n}\nstatic ", spilling_kernel("local(float* x)", "70"),
                  "void go(float* x) { local<<<1, 1>>>(x); ", launches, " }\n");
  };
  write("a.cu", source("ops::mix<4><<<1, 1>>>(x); ops::mix<60><<<1, 1>>>(x);"));
  start_with("flags: -rdc=true");
  write("a.cu", source("ops::mix<60><<<1, 1>>>(x); ops::mix<4><<<1, 1>>>(x);"));
  EXPECT_THAT(check(), accepted());
  EXPECT_EQ(
      query_json("*[k['name'] + ':' + k['change'] for k in kernels], sep='\\n'"),
      "(anonymous namespace)::ops::mix<4>(float*):same\n(anonymous namespace)::ops::mix<60>(float*):same\n"
      "local(float*):same");
  write("a.cu", source("ops::mix<60><<<1, 1>>>(x); ops::mix<70><<<1, 1>>>(x);"));
  EXPECT_THAT(check(), exits(1, {"a.cu:5: ops::mix<70> spills registers"}));
}

TEST_F(KernelResources, RenamedFileKeepsItsOldSpill) {
  write("old/a.cu", concat("namespace {\n", spilling, "}\nvoid go(float* x) { mix<<<1, 1>>>(x); }\n"));
  start_with("");
  ok("mkdir new; git mv old/a.cu new/b.cu");
  EXPECT_THAT(check(), exits(0, {"kernels: passed"}));
  EXPECT_EQ(query_json("kernels[0]['file'], kernels[0]['change'], kernels[0]['spill_stores'] > 0"),
            "new/b.cu same True");
  ok("sed -i s/60/70/ new/b.cu");
  EXPECT_THAT(check(), exits(1, {"new/b.cu:3: mix spills more"}));
}

TEST_F(KernelResources, OldSpillFollowsItsKernelButNotACopy) {
  write("a.cu", concat(spilling, plain_kernel));
  start_with("");
  write("a.cu", concat(spilling_kernel("mix(float* x, int unused)", "60"), plain_kernel));
  EXPECT_THAT(check(), accepted()) << "another parameter";
  write("a.cu", concat(spilling_kernel("blend(float* x)", "60"), plain_kernel));
  EXPECT_THAT(check(), accepted()) << "another name";
  write("a.cu", plain_kernel);
  write("b.cu", spilling);
  EXPECT_THAT(check(), accepted()) << "another file";
  ok("git checkout -q main -- a.cu");
  EXPECT_THAT(check(), exits(1, {"b.cu:2: mix spills registers"}));
  write("b.cu", "#include \"a.cu\"\n");
  EXPECT_THAT(check(), accepted()) << "included by a new source";
}

TEST_F(KernelResources, SpillFromTrunkIsNotThePushers) {
  write("a.cu", plain_kernel);
  start_with("");
  commit_unchecked("notes.txt", "Mine\n");
  ok("git push -q origin work; git checkout -q main");
  commit_unchecked("a.cu", spilling);
  ok("git push -q --no-verify; git checkout -q work; git merge -q --no-edit main");
  commit_unchecked("a.cu", "// A remark\n" + spilling);
  EXPECT_THAT(sh("git push -q origin work"), exits(0, {"kernels passed"}));
}

TEST_F(KernelResources, LowerOccupancyWarns) {
  const auto tiled = [](int floats) {
    return concat("__global__ void tiled(float* x) {\n  __shared__ float tile[", floats,
                  "];\n  tile[threadIdx.x] = *x;\n  __syncthreads();\n  *x = tile[1];\n}\n");
  };
  write("a.cu", tiled(256));
  start_with("");
  write("a.cu", tiled(10'000));
  EXPECT_THAT(check(),
              exits(0, {"kernels: warning", "tiled falls from 100% to 50% occupancy", "1024 -> 40000"}));
  for (const auto& [settings, status] : {std::pair("occupancy: error", "fail"),
                                         {"occupancy: off", "pass"},
                                         {"block-size: 1024", "pass"},
                                         {"budgets: {kernel: tiled, block-size: 512}", "pass"},
                                         {"budgets: {kernel: tiled, occupancy: 50%}", "pass"},
                                         {"budgets: {kernel: tiled, occupancy: 75}", "fail"},
                                         {"budgets: {kernel: tiled, shared: 32768}", "fail"}}) {
    write(".gatehouse.yaml", concat("rules: {kernels: {", settings, "}}"));
    EXPECT_EQ(query_json("result['status']"), status) << settings;
  }
}

TEST_F(KernelResources, BudgetsAndWaivers) {
  start_with("");
  commit_unchecked("k/a.cu",
                   concat("namespace ops {\ntemplate <int N, class T>\n", spilling_kernel("mix(T* x)", "N"),
                          "template __global__ void mix<60>(float*);\n}\n"));
  for (const auto& [settings, codes] :
       {std::pair("budgets: {kernel: mix, spills: 1000}", ""),
        {"budgets: {kernel: 'ops::mix<60, *>', spills: 8}", "kernels/budget"},
        {"budgets: [{kernel: '*', spills: 0, registers: 16}, {kernel: mix, spills: 1000}]", "kernels/budget"},
        {"budgets: {kernel: mix, spills: 1000, arch: sm_90}", "kernels/spill"},
        {"budgets: {kernel: mix, spills: 1000, paths: other/}", "kernels/spill"},
        {"waivers: {kernel: 'mix<60,float>', paths: k/, reason: Measured}", "kernels/waived"},
        {"waivers: {kernel: mi, reason: Measured}", "kernels/spill"},
        {"spills: off", ""}}) {
    write(".gatehouse.yaml", concat("rules: {kernels: {", settings, "}}"));
    EXPECT_EQ(query_json("*[finding['code'] for finding in findings]"), codes) << settings;
  }
  write(".gatehouse.yaml",
        "rules:\n kernels:\n  waivers: {kernel: gone, reason: Was slow}\n  budgets: {kernel: mix, registers: "
        "16}");
  EXPECT_THAT(sh("kernels-check --all"),
              exits(1, {".gatehouse.yaml:3: warning: the waiver for 'gone' fits no kernel",
                        "over its budget of 16"}));
  ok("git checkout -qB main; echo >> k/a.cu; git commit -qnm Blank k/a.cu");
  EXPECT_THAT(sh("kernels-check --base HEAD~"), accepted()) << "it was over its budget before";
}

TEST_F(KernelResources, SharedMemoryThatIsLeftToTheLinkerCounts) {
  write("a.cu", R"(__shared__ float common[100];
template <int N> __global__ void tiled(float* x) {
  __shared__ float tile[N];
  tile[threadIdx.x] = *x;
  if (N > 64) common[threadIdx.x] = 1;
  __syncthreads();
  *x = tile[1] + (N > 64 ? common[1] : 0);
}
template __global__ void tiled<64>(float*);
template __global__ void tiled<256>(float*);
)");
  start_with("");
  EXPECT_EQ(query_json("[k['shared'] for k in kernels]", "--all"), "[1424, 256]");
  write(".gatehouse.yaml", "rules: {kernels: {flags: -rdc=true}}");
  EXPECT_EQ(query_json("[k['shared'] for k in kernels]", "--all"), "[1424, 256]");
}

TEST_F(KernelResources, DeviceFunctionIsNoKernel) {
  start_with("");
  commit_unchecked("a.cu",
                   "__device__ __noinline__ int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }\n"
                   "extern \"C\" __global__ void f(int* x) { *x = fib(*x); }\n");
  EXPECT_EQ(query_json("result['status'], [k['name'] for k in kernels], findings[0]['code']"),
            "warn ['f'] kernels/function-spill");
}

TEST_F(KernelResources, KernelOfTheSameNameDoesNotInheritAnOldSpill) {
  write("a.cu", spilling_kernel("mix(float* x)", "90"));
  start_with("");
  write("a.cu", concat(read("a.cu"), spilling_kernel("mix(int* x)", "70"), "namespace v2 {\n",
                       spilling_kernel("mix(float* x)", "70"), "}\n"));
  EXPECT_THAT(check(), exits(1, {": mix spills registers", "v2::mix spills registers"}));
}

TEST_F(KernelResources, InstanceKeepsItsOwnBaseWhenTheTemplateGainsAnArgument) {
  const auto source = [](std::string_view parameters, std::string_view values) {
    return concat("template <", parameters, ">\n", spilling_kernel("mix(float* x)", values),
                  "void go(float* x) { mix<4><<<1, 1>>>(x); mix<90><<<1, 1>>>(x); }\n");
  };
  write("a.cu", source("int N", "N"));
  start_with("budgets: {kernel: mix, registers: 8}");
  write("a.cu", source("int N, bool B = true", "N"));
  EXPECT_THAT(check(), exits(0, {"kernels: passed"}));
  write("a.cu", source("int N, bool B = true", "N == 4 ? 70 : N"));
  EXPECT_THAT(check(), exits(1, {"mix<4, true> spills registers"}));
}

TEST_F(KernelResources, OldSpillSurvivesMacrosDeletionAndARenameWithEdits) {
  const std::string hidden = "#define KERNEL __global__\n" +
                             replace_all(spilling_kernel("mix(float* x)", "90"), "__global__", "KERNEL");
  write("a.cu", hidden);
  start_with("");
  write("a.cu", replace_all(replace_all(hidden, "mix", "blend"), "90", "70"));
  EXPECT_THAT(check(), exits(0, {"kernels: passed"}));
  ok("git rm -q a.cu; seq -f '// %g' 500 > b.cu");
  write("b.cu", read("b.cu") + hidden);
  EXPECT_THAT(check(), exits(0, {"kernels: passed"}));
}

TEST_F(KernelResources, FolderThatMovesWithThePolicyKeepsItsBase) {
  write("old/inc/a.h", "");
  write("old/a.cu", "#include <a.h>\n" + spilling);
  start_with("paths: old/, include: old/inc");
  ok("git mv old new; sed -i s/old/new/g .gatehouse.yaml");
  EXPECT_THAT(check(), exits(0, {"kernels: passed"}));
  ok("sed -i s/60/70/ new/a.cu");
  EXPECT_THAT(check(), exits(1, {"mix spills more"}));
}

TEST_F(KernelResources, PtxInAHostStringIsNoKernel) {
  write("a.cu",
        concat(plain_kernel, "const char* ptx = R\"(\n.visible .entry jitted(.param .u64 p)\n{\n}\n)\";\n"));
  start_with("");
  EXPECT_EQ(query_json("result['status'], [k['name'] for k in kernels]", "--all"), "pass ['scale(float*)']");
}

TEST_F(KernelResources, OneOldInstanceMatchesOneNewOne) {
  write("a.cu", concat("template <int N>\n", spilling_kernel("mix(float* x)", "N"),
                       "void go(float* x) { mix<40><<<1, 1>>>(x); mix<99><<<1, 1>>>(x); }\n"));
  start_with("");
  ok("sed -i 's/<99>/<90>/' a.cu");
  EXPECT_THAT(check(), exits(0, {"kernels: passed"}));
  ok("sed -i 's/<40>/<70>/' a.cu");
  EXPECT_THAT(check(), AllOf(exits(1, {"mix<70> spills registers"}), Not(exits(1, {"mix<90> spills"}))));
}

TEST_F(KernelResources, DebugBuildWarns) {
  write("a.cu", plain_kernel);
  start_with("flags: -G");
  EXPECT_THAT(sh("kernels-check --all"), exits(0, {"kernels: warning", "[kernels/debug-build]"}));
}

}  // namespace
}  // namespace gatehouse::test
