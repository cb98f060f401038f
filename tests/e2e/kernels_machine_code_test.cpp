// The comparison of machine code: same or changed, the warnings, the mix and --diff.

#include "support/kernel_sandbox.hpp"

namespace gatehouse::test {
namespace {

using KernelCode = KernelSandbox;

constexpr const char* verdicts = "*(k['name'].split('(')[0] + ':' + k['machine_code'] for k in kernels)";

TEST_F(KernelCode, ARefactorIsIdenticalAndKernelsOfOneNameAreToldApart) {
  write("a.cu", "#include \"k.cuh\"\n");
  write("b.cu", "#define OTHER\n#include \"k.cuh\"\n");
  write("k.cuh", "static __global__ void k(float* x) { *x *= 2; }\n");
  start_with("");
  const std::string kernel = "static __global__ void k(float* x) { *x = twice(*x); }\n";
  write("k.cuh", "__device__ inline float twice(float v) { return v * 2; }\n" + kernel);
  EXPECT_THAT(check(), exits(0, {"All 2 kernels have identical machine code"}));
  write("k.cuh", "#ifdef OTHER\n#define twice(v) v * 3\n#else\n#define twice(v) v * 2\n#endif\n" + kernel);
  EXPECT_THAT(check(), exits(0, {"has changed in 1 of 2 kernels"}));
  EXPECT_EQ(query_json("*(k['file'] + ':' + k['machine_code'] for k in kernels)"), "a.cu:same b.cu:changed");
}

TEST_F(KernelCode, AChangeThatLeavesTheInstructionsAloneStillCounts) {
  const std::string source = R"(#include <stdio.h>
__constant__ float table[2] = {1, 7};
__device__ __noinline__ float helper(float x) { return x * 7; }
__global__ void calls(float* x) { *x = helper(*x); }
__global__ void looks_up(float* x, int i) { *x = table[i]; }
__global__ void prints() { printf("7"); }
__global__ void scales(double* x) { *x *= 0.1234567; }
__global__ void unrelated(float* x) { *x = 1; }
)";
  write("a.cu", source);
  start_with("");
  commit_unchecked("a.cu", replace_all(source, "7", "9"));
  for (const char* linking : {"-rdc=false", "-rdc=true"}) {
    environment().set("NVCC_APPEND_FLAGS", linking);
    EXPECT_EQ(query_json(verdicts),
              "calls:changed looks_up:changed prints:changed scales:changed unrelated:same")
        << linking;
  }
}

TEST_F(KernelCode, TheTargetOfACallAndAKernelFromADeletedSourceAreCompared) {
  const std::string calls = "extern __device__ void f(), g();\n__global__ void calls() { f(); g(); ";
  const std::string moved = "__global__ void moved(float* x) { *x *= 0.1f; }\n";
  write("a.cu", calls + "f(); }\n");
  write("b.cu", moved);
  start_with("flags: -rdc=true");
  ok("git rm -q b.cu");
  write("a.cu", concat(calls, "g(); }\n", replace_all(moved, "0.1f", "0.1")));
  EXPECT_THAT(check(), exits(0, {"moved now computes in double precision", "has changed in 2 of 2 kernels"}));
}

TEST_F(KernelCode, WarnsOfWhatUsuallyMakesAKernelSlower) {
  const std::string source = R"cu(
__global__ void array(float* x, int n) {
  float a[64] = {}, sum = 0;
  for (int i = 0; i < n; ++i) a[SLOW ? int(x[i]) % 64 : 3] += x[i];
#pragma unroll
  for (int i = 0; i < 64; ++i) sum += a[i] * i;
  *x = sum;
}
__global__ void literal(float* x) { *x = SLOW ? *x * 0.1 : *x * 0.1f; }
__global__ void vector(const float* x, float* y) {
  const float4 v = SLOW ? make_float4(x[0], x[1], x[2], x[3]) : *(const float4*)x;
  *y = v.x + v.y + v.z + v.w;
}
__global__ void hardware(float* x, int a) {
  if (SLOW) return;
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(a), "l"(x));
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4}, {%4}, {%0,%1,%2,%3};"
      : "+f"(x[0]), "+f"(x[1]), "+f"(x[2]), "+f"(x[3]) : "r"(a));
}
)cu";
  write("a.cu", "#define SLOW false" + source);
  start_with("");
  write("a.cu", "#define SLOW true" + source);
  EXPECT_THAT(check(), exits(0, {"a.cu:2: array now uses 256 bytes of local memory",
                                 "literal now computes in double precision", "vector has lost 128-bit loads",
                                 "hardware has lost its tensor-core instructions",
                                 "hardware has lost its asynchronous-copy instructions"}));
  write(".gatehouse.yaml", R"(rules: {kernels: {machine-code: error,
    budgets: [{kernel: array, stack: 256}, {kernel: vector, instructions: 5}],
    waivers: [{kernel: literal, reason: Exact}, {kernel: hardware, reason: Unused}]}})");
  EXPECT_EQ(query_json("*(f['code'] for f in findings if f['level'] == 'error')"),
            "kernels/narrow-access kernels/budget");
}

TEST_F(KernelCode, TheMixAndTheDiffComeFromTheDisassembler) {
  use_conda_environment();
  REQUIRE_PROGRAM("nvdisasm");
  const std::string loop =
      "__global__ void k(float* x, int n) {\n#pragma unroll 1\nfor (int i = 0; i < n; ++i) x[i] *= 0.1f; }\n";
  write("a.cu", concat(loop, plain_kernel));
  start_with("");
  write("a.cu", concat(replace_all(loop, "0.1f", "0.1"), plain_kernel));
  EXPECT_THAT(check("--format markdown"), exits(0, {"| Changed machine code |", "+1 DMUL", "-1 FMUL"}));
  EXPECT_EQ(query_json("kernels[0]['instructions'] - kernels[0]['base_instructions'] - "
                       "sum(m['count'] - m['base_count'] for m in kernels[0]['mix'])"),
            "0");
  EXPECT_THAT(sh("kernels-check --diff '*'"),
              AllOf(exits(0, {"+++ head: k(float*, int) in a.cu (sm_80)", "\n-FMUL", "\n+DMUL",
                              "BRA <address>", "scale(float*) in a.cu (sm_80) has identical machine code"}),
                    Not(exits(0, {"BRA 0x"}))));
  EXPECT_THAT(sh("kernels-check --diff other"), exits(2, {"has a kernel named 'other'"}));
}

}  // namespace
}  // namespace gatehouse::test
