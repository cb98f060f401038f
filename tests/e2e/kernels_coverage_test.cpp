// Changed GPU code is never a quiet pass: lone headers, lost symbols, and what a hook has no time for.

#include "support/kernel_sandbox.hpp"

namespace gatehouse::test {
namespace {

using KernelCoverage = KernelSandbox;

constexpr const char* unchecked = "*(u['file'] for u in data['unchecked'])";

TEST_F(KernelCoverage, AHeaderThatNoSourceIncludesIsCompiledAlone) {
  write("jit/all.cuh", "#pragma once\nusing real = float;\n#include \"part.h\"\n");
  write("jit/part.h", "#pragma once\n#include \"all.cuh\"\n__device__ inline real f(real x) { return x; }\n");
  write("host.h", "not code\n");
  start_with("paths: '*.cu'");
  write("host.h", "still not code\n");
  write("jit/part.h", "__device__ inline real f(real x) { return -x; }\n");
  EXPECT_THAT(check(), exits(0, {"kernels: passed"}));
  EXPECT_EQ(query_json(unchecked), "");
  write("jit/part.h", "/* Broken. */ real* __device__ f() { return y; }\n");
  EXPECT_THAT(check(), exits(1, {"jit/part.h:1: identifier \"y\" is undefined", "compiled alone"}));
}

TEST_F(KernelCoverage, AHeaderMayTakeItsQualifierFromAnother) {
  write("macros.h", "#define DEVICE __device__ inline\n");
  write("part.h", "#include \"macros.h\"\nDEVICE int f() { return 1; }\n");
  write("a.cu", "");
  start_with("");
  write("part.h", "#include \"macros.h\"\nDEVICE int f() { return y; }\n");
  EXPECT_THAT(check(), exits(1, {"part.h:2: identifier \"y\" is undefined"}));
}

TEST_F(KernelCoverage, InstantiateBuildsTemplates) {
  write("mix.cuh", "template <int N>\n" + spilling_kernel("mix(float* x)", "N"));
  start_with("instantiate: {mix.cuh: ['mix<4>']}");
  write("mix.cuh", "template <int N>\n" + spilling_kernel("mix(float* x)", "15 * N"));
  EXPECT_THAT(check(), exits(1, {"mix.cuh:3: mix<4> spills registers"}));
  ok("git mv mix.cuh other.cuh");
  EXPECT_THAT(check(), exits(1, {"`instantiate` names mix.cuh, which is not there"}));
}

TEST_F(KernelCoverage, AnEditedHeaderThatNoCompileReadsIsListed) {
  write("a.cu", "#ifdef ROCM\n#include \"amd.cuh\"\n#endif\n");
  write("amd.cuh", "");
  start_with("");
  write("amd.cuh", "nonsense\n");
  EXPECT_THAT(check(),
              exits(0, {"kernels: warning", "amd.cuh: not checked, as no source that is compiled here"}));
  EXPECT_EQ(query_json(unchecked), "amd.cuh");
  EXPECT_EQ(query_json(unchecked, "--shard 1/2"), "amd.cuh");
  commit_unchecked("a.cu", "");
  EXPECT_THAT(sh(only_on_path("git") + "kernels-check"),
              exits(3, {"Not compiled", "amd.cuh", "nvcc is not on PATH"}));
}

TEST_F(KernelCoverage, ADeviceFunctionThatIsGoneFailsWhileItIsUsed) {
  write("f.cu", "__device__ float f(float x) { return x; }\n");
  write("k.cu", "extern __device__ float f(float);\n__global__ void k(float* x) { *x = f(*x); }\n");
  write("other.cu", plain_kernel);
  start_with("flags: -rdc=true");
  ok("git rm -q f.cu");
  EXPECT_THAT(check(), exits(1, {"k.cu: f(float) is still used here, but f.cu no longer defines it"}));
  EXPECT_EQ(compiled(), "f.cu:sm_80 k.cu:sm_80");
  write("moved.cu", "// Here now.\n__device__ float f(float value) {\n  return value;\n}\n");
  EXPECT_THAT(check(), exits(0, {"kernels: passed"}));
}

TEST_F(KernelCoverage, AnInstantiationThatIsGoneFailsIfTheBindingsUseIt) {
  const std::string definition = "template <class T> void launch(T*) {}\n";
  write("f.cu", definition + "template void launch(int*);\ntemplate void launch(float*);\n");
  write("api.h", "template <class T> void launch(T*);\ninline void run(int* x) { launch(x); }\n");
  write("bindings.cpp", "#include \"api.h\"\nvoid bind() { run(nullptr); }\n");
  write("windows.cpp", "#include <windows.h>\nvoid launch();\n");
  start_with("");
  write("f.cu", definition + "template void launch(int*);\n");
  EXPECT_THAT(check(), exits(0, {"kernels: warning", "it is not known whether windows.cpp uses what f.cu"}));
  write("f.cu", definition);
  EXPECT_THAT(check(), exits(1, {"bindings.cpp: launch<int>(int*) is still used here"}));
}

TEST_F(KernelCoverage, AnInstantiationThatItsOwnSourceUsedIsTrackedToo) {
  const std::string definition = "template <class T> void launch(T*) {}\n";
  write("f.cu",
        definition +
            "template void launch(int*);\nstatic auto* own = &launch<int>;\nvoid* get() { return &own; }\n");
  write("bindings.cpp", "template <class T> void launch(T*);\nvoid bind(int* x) { launch(x); }\n");
  start_with("");
  write("f.cu", definition + "void* get() { return nullptr; }\n");
  EXPECT_THAT(check(), exits(1, {"bindings.cpp: launch<int>(int*) is still used here"}));
}

TEST_F(KernelCoverage, AFunctionMayMoveToASourceThatTheRuleDoesNotCompile) {
  write("gpu/f.cu", "void init() {}\n");
  write("gpu/main.cu", "void init();\nint main() { init(); }\n");
  start_with("paths: gpu/");
  write("gpu/f.cu", "");
  write("host/f.cpp", "// Not for the GPU.\nvoid init() { return; }\n");
  EXPECT_THAT(check(), exits(0, {"kernels: passed"}));
}

TEST_F(KernelCoverage, AHeaderEditScansOtherSourcesOnlyIfALibraryNamesTheHeader) {
  write("../sdk/sdk.h", "#include <config.h>\n");
  write("include/config.h", "");
  write("include/own.h", "");
  write("a.cu", "#include <config.h>\n#include <own.h>\n");
  write("b.cu", "#include <sdk.h>\n");
  start_with("include: [include, $SANDBOX/sdk]");
  commit_unchecked("include/own.h", "int own;\n");
  EXPECT_EQ(query_json("data['scanned'], data['compiled']"), "1 1");
  write("include/config.h", "#ifndef A\n#error no\n#endif\n");
  write("a.cu", "#define A\n#include <config.h>\n#include <own.h>\n");
  EXPECT_THAT(check(), exits(1, {"include/config.h:2: #error no"}));
}

TEST_F(KernelCoverage, WhatAPushHasNoTimeForIsNotRunAndIsNoPass) {
  write("a.cu", "#include \"deep.h\"\n");
  write("deep.h", "#include \"all.h\"\n");
  write("b.cu", "#include \"all.h\"\n");
  write("c.cu", "");
  write("all.h", "");
  start_with("jobs: 1, push-time: 2");
  before_nvcc(R"(case "$*" in *" -c "*) sleep 2 ;; esac)");
  write("all.h", "int more;\n");
  write("c.cu", "int more;\n");
  commit_all();
  EXPECT_THAT(sh("git push -q origin work"),
              exits(0, {"kernels: 6 compiles to run", "kernels: warning",
                        "not run: the hook's time was up with 3 compiles left"}));
  EXPECT_THAT(compiled(), testing::AnyOf("c.cu:sm_80", ""));
  before_nvcc("");
  EXPECT_THAT(sh("kernels-check"), exits(0, {"kernels: passed"}));
  EXPECT_EQ(query_json(unchecked), "");
}

}  // namespace
}  // namespace gatehouse::test
