// Triton kernels, compiled by the real Triton without a GPU.

#include "support/triton_sandbox.hpp"

namespace gatehouse::test {
namespace {

constexpr std::string_view scale_module = R"(import missing_extension
import triton
import triton.language as tl
from .helpers import twice


@triton.jit
def scale(x, CLEAR: tl.constexpr, BLOCK: tl.constexpr):
    at = tl.arange(0, BLOCK)
    if CLEAR:
        tl.store(x + at, 0)
    else:
        tl.store(x + at, twice(tl.load(x + at)))


@triton.jit
def other(x):
    tl.store(x, 1)
)";
constexpr std::string_view helper_module = R"(import triton
import triton.language as tl

FACTOR = tl.constexpr(2)


@triton.jit
def twice(value):
    return value * FACTOR
)";
/// With one warp, each thread keeps BLOCK / 32 values until their sum is known.
constexpr std::string_view tuned_module = R"(import triton
import triton.language as tl

CONFIGS = [triton.Config({"BLOCK": 128}, num_warps=1, maxnreg=24)]


@triton.autotune(configs=CONFIGS, key=[])
@triton.jit
def center(x, BLOCK: tl.constexpr):
    values = tl.load(x + tl.arange(0, BLOCK))
    tl.store(x + tl.arange(0, BLOCK), values - tl.sum(values))
)";

class Triton : public TritonSandbox {
 protected:
  void start_scale(std::string_view settings = "") const {
    write("ops.py", scale_module);
    write("helpers.py", helper_module);
    write_launches({R"("kernel": "scale", "args": {"x": "*fp32", "CLEAR": false, "BLOCK": 128})",
                    R"("kernel": "other", "args": {"x": "*fp32"})"});
    start_with(settings);
  }
};

class TritonRelease : public Triton, public testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override { use_triton(GetParam()); }
};

TEST_P(TritonRelease, ARenameIsTheSameAndAnErrorIsReportedAtItsLine) {
  start_scale();
  edit("ops.py", " at", " position");
  EXPECT_THAT(check(), exits(0, {"kernels: passed", "1 compiled, 0 reused; 1 compiled for the base",
                                 "has identical machine code"}));
  python_starts();
  EXPECT_EQ(
      query_json("*((k['name'], k['language'], k['machine_code'], k['registers'] > 0) for k in kernels)"),
      "('scale<BLOCK=128>(launch on line 2)', 'triton', 'same', True)");
  EXPECT_EQ(python_starts(), "0");
  edit("helpers.py", "value * FACTOR", "value << FACTOR");
  EXPECT_THAT(check(), exits(1, {"helpers.py:9: ", "[kernels/compile]"}));
  EXPECT_EQ(python_starts(), "1");
  write("helpers.py", "# A cached error moves with its line.\n" + read("helpers.py"));
  EXPECT_THAT(check(), exits(1, {"helpers.py:10: "}));
  EXPECT_EQ(python_starts(), "0");
}

INSTANTIATE_TEST_SUITE_P(Both, TritonRelease, testing::Values("oldest", "newest"));

TEST_F(Triton, AConstantInAnotherFileChangesTheMachineCode) {
  start_scale();
  edit("helpers.py", "constexpr(2)", "constexpr(3)");
  commit_all();
  EXPECT_THAT(sh("kernels-check --diff scale"), exits(0, {"-FADD", "+FMUL"}));
}

TEST_F(Triton, AConfigThatSpillsIsRefusedUnlessItIsWaived) {
  write("ops.py", tuned_module);
  write_launches({R"("kernel": "center", "args": {"x": "*fp32"})"});
  start_with("");
  edit("ops.py", "128", "2048");
  commit_all();
  EXPECT_THAT(sh("git push -q origin work"),
              refused("ops.py:9: center<BLOCK=2048, num_warps=1, num_stages=3, maxnreg=24> spills"));
  edit(".gatehouse.yaml", "kernels: {", "kernels: {waivers: [{kernel: center, reason: Faster}]");
  EXPECT_THAT(check(), exits(0, {"waived: Faster"}));
}

TEST_F(Triton, TooMuchSharedMemoryFailsOnlyIfNoConfigFits) {
  write("ops.py", R"(import triton
import triton.language as tl


@triton.autotune(configs=[triton.Config({}, num_stages=stages) for stages in (1,)], key=[])
@triton.jit
def product(x, n):
    at = tl.arange(0, 16)[:, None] * 128 + tl.arange(0, 128)[None, :]
    total = tl.zeros((16, 16), tl.float32)
    for i in range(n):
        total += tl.dot(tl.load(x + i * 4096 + at), tl.trans(tl.load(x + i * 4096 + 2048 + at)))
    tl.store(x, tl.sum(total))
)");
  write_launches({R"("kernel": "product", "args": {"x": "*fp32", "n": 64})"});
  start_with("arch: sm_86");
  edit("ops.py", "(1,)", "(1, 8)");
  EXPECT_THAT(check(), exits(0, {"2 compiled"}));
  edit("ops.py", "(1, 8)", "(8,)");
  EXPECT_THAT(check(), exits(1, {"ops.py:7: ", "bytes of shared memory, over the limit of 101376 (sm_86)"}));
}

TEST_F(Triton, AStatementThatNoLaunchReachesIsNamed) {
  start_scale();
  edit("ops.py", "at, 0)", "at, undefined)");
  EXPECT_THAT(check(),
              exits(0, {"kernels: warning", "ops.py:11: no known launch reaches 1 changed statement"}));
  EXPECT_EQ(query_json("*(u['file'] for u in data['unchecked'])"), "ops.py");
}

TEST_F(Triton, RemovingALaunchDoesNotHideAnError) {
  start_scale();
  edit("ops.py", "tl.load", "tl.lode");
  edit("triton-launches.jsonl", "false", "true");
  EXPECT_THAT(check(), exits(1, {"ops.py:13: ", "lode"}));
}

TEST_F(Triton, AFirstLaunchIsComparedWithABaseThatLacksAParameter) {
  write("ops.py", tuned_module);
  start_with("");
  edit("ops.py", "center(x,", "center(x, MORE: tl.constexpr,");
  edit("ops.py", "0, BLOCK", "0, BLOCK * MORE");
  write_launches({R"("kernel": "center", "args": {"x": "*fp32", "MORE": 16})", R"("kernel": "missing")"});
  EXPECT_THAT(check(), exits(1, {"[kernels/spill]", "0 -> ",
                                 "triton-launches.jsonl:3: warning: this launch fits no kernel"}));
}

TEST_F(Triton, AMistakeInAHandWrittenLaunchIsReportedAtItsLine) {
  start_scale();
  edit("triton-launches.jsonl", R"("*fp32"})", R"("*fp17"})");
  EXPECT_THAT(check(), exits(1, {"triton-launches.jsonl:3: this launch of other does not compile"}));
}

TEST_F(Triton, ANewParameterCallsForANewRecording) {
  start_scale();
  edit("ops.py", "other(x)", "other(x, n)");
  EXPECT_THAT(check(),
              exits(3, {"a launch of other lacks the parameter n", "kernels-check --record -- COMMAND"}));
  EXPECT_THAT(sh("git reset -q --hard main; echo '{\"kernel\": 1' >> triton-launches.jsonl; git commit -qnam "
                 "Edit; kernels-check"),
              exits(1, {"triton-launches.jsonl:4: this line is not a JSON object"}));
}

TEST_F(Triton, AKernelWithoutALaunchBlocksAndOtherEditsStartNoPython) {
  write("ops.py", scale_module);
  write("helpers.py", helper_module);
  start_with("");
  write("ops.py", "# A comment.\n" + read("ops.py") + "\n\ndef host():\n    pass\n");
  EXPECT_THAT(check(), exits(0, {"kernels: passed", "affects no CUDA source or Triton kernel"}));
  edit("helpers.py", "constexpr(2)", "constexpr(3)");
  EXPECT_THAT(check(),
              exits(3, {"ops.py:9: no launch is known for scale, so", "kernels-check --record -- COMMAND"}));
  edit(".gatehouse.yaml", "kernels: {", "kernels: {if-missing: skip");
  EXPECT_THAT(check(), exits(0, {"kernels: skipped", "not run: no launch is known"}));
  EXPECT_EQ(python_starts(), "0");
}

TEST_F(Triton, OtherLanguagesBlockUnlessAGateCoversThem) {
  write("cute/a.py",
        "import cutlass.cute as cute\n\nclass Gemm:\n    @cute.kernel\n    def run(self): return 1\n");
  write("tile.py",
        "import tilelang.language as T\n\ndef make():\n    @T.prim_func\n    def main(): return 1\n");
  ok("git init -q; git add -A");
  EXPECT_THAT(sh("gatehouse init"), exits(0, {"There is CuTe DSL code in cute/a.py", "TileLang"}));
  EXPECT_THAT(read(".gatehouse.yaml"), HasSubstr("triton: {launches: triton-launches.jsonl}"));
  start_with("", "gates: {gpu: {run: 'true', paths: [cute/]}, spelling: 'true'}");
  edit("cute/a.py", "return 1", "return 2");
  EXPECT_THAT(check(), exits(0, {"CuTe DSL code of Gemm.run, so it is left to the gate gpu"}));
  edit("tile.py", "return 1", "return 2");
  EXPECT_THAT(check(), exits(3, {"tile.py:5: Gatehouse cannot compile the TileLang code of make"}));
}

TEST_F(Triton, AMissingOrUnknownTritonBlocks) {
  start_scale();
  edit("ops.py", "x, 1", "x, 2");
  commit_all();
  EXPECT_THAT(sh("unset VIRTUAL_ENV; " + only_on_path("git") + "kernels-check"),
              exits(3, {"[kernels/no-triton]"}));
  write("../future/triton/__init__.py", "__version__ = '4.0.0'\n");
  EXPECT_THAT(sh("PYTHONPATH=$SANDBOX/future kernels-check"),
              exits(3, {"Triton 4.0.0 is not supported", "[kernels/unsupported-triton]"}));
}

TEST_F(Triton, ARecordedBlockSizeFollowsTheCodeThatChoosesIt) {
  write("ops.py", replace_all(tuned_module, "@triton.autotune(configs=CONFIGS, key=[])\n", "") + R"(

class Pointer:
    dtype = tl.float32
    data_ptr = int


def run():
    block = 128
    center[(1,)](Pointer(), block, num_warps=1, maxnreg=24)
)");
  const std::string record = "kernels-check --record -- python3 -Bc 'import ops; ops.run(); ops.run()'";
  ok("git init -q; " + record);
  start_with("");
  edit("ops.py", "block", "size");
  EXPECT_THAT(check(), exits(0, {"kernels: passed"}));
  edit("ops.py", "size = 128", "size = 2048");
  EXPECT_THAT(check(), exits(3, {"ops.py:20: no recorded launch shows how center is now called here"}));
  EXPECT_THAT(sh("git rm -q triton-launches.jsonl; git commit -qnam Drop; kernels-check"),
              exits(3, {"[kernels/outdated-launch]"}));
  EXPECT_THAT(sh("git reset -q --hard HEAD^; " + record), exits(0, {"added 1 line and removed 1"}));
  EXPECT_THAT(check(), exits(1, {"center<BLOCK=2048> spills"}));
  EXPECT_THAT(sh("kernels-check --record -- true"), exits(3, {"launched no Triton kernel"}));
  EXPECT_THAT(sh("kernels-check --record"), exits(2, {"needs a command"}));
}

TEST_F(Triton, TestsThatWereWrittenForAGpuAreRecordedWithoutOne) {
  use_triton("oldest");
  write("setup.py", "CUDAExtension(name='ops_cuda')\n");
  write("ops.py", R"(import ops_cuda
import torch
import triton
import triton.language as tl


@triton.heuristics({"BLOCK": lambda args: triton.next_power_of_2(args["x"].shape[0])})
@triton.jit
def fill(x, seed, BLOCK: tl.constexpr):
    tl.store(x + tl.arange(0, BLOCK), seed)


def run(x, seed):
    assert x.is_cuda
    with torch.cuda.device(x.device.index):
        fill[(1,)](x, seed)
)");
  write("test_ops.py", R"(import ops, torch

def test_fill():
    x = torch.zeros(100, device="cuda")
    ops.run(x, 3)
    assert x[0] == 3
    ops.run(x, 5)
    ops.run(x.half().cuda()[1:], 16)
)");
  ok("git init -q");
  write_launches({R"("kernel": "fill", "args": {"x": {"tensor": "int8", "shape": [4]}, "seed": 1})",
                  R"("kernel": "fill", "args": {})"});
  EXPECT_THAT(sh("kernels-check --record -- python3 -m pytest -qp no:cacheprovider"),
              exits(0, {"There is no GPU"}));
  EXPECT_EQ(ok(R"(sed 's/"digest":"\w*",//' triton-launches.jsonl; find . -name 'test_ops*.pyc')"),
            R"({"version":1}
{"file":"ops.py","kernel":"fill","args":{"x":{"tensor":"int8","shape":[4]},"seed":1}}
{"file":"ops.py","kernel":"fill","caller":"ops.py","args":{"x":{"tensor":"float16","aligned":false,"shape":[99],"strides":[1]},"seed":16}}
{"file":"ops.py","kernel":"fill","caller":"ops.py","args":{"x":{"tensor":"float32","shape":[100],"strides":[1]},"seed":3}})");
}

}  // namespace
}  // namespace gatehouse::test
