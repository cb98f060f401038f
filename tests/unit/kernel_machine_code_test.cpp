// Instruction kinds, the warnings that follow from them, and the flags of extensions that load at run time.

#include <gmock/gmock.h>

#include "kernels/analysis/code_changes.hpp"
#include "kernels/project/jit.hpp"
#include "policy/tool_pins.hpp"

namespace gatehouse::kernels {
namespace {

std::string regressions(std::string_view before, std::string_view now) {
  const auto kinds_of = [](std::string_view opcodes) {
    InstructionKinds kinds;
    std::ranges::for_each(split_words(opcodes), [&kinds](auto opcode) { kinds.count(opcode); });
    return kinds;
  };
  return join(transformed<Strings>(find_regressions(kinds_of(before), kinds_of(now)), &Finding::code), " ");
}

TEST(MachineCodeRegressions, FollowFromTheKindsOfInstructions) {
  for (const auto& [before, now, expected] :
       {std::tuple("mul.f32", "cvt.f64.f32 mul.f64", "kernels/double-precision"),
        {"mul.f32", "cvt.f64.f32 st.local.f64 mov.f64", ""},
        {"add.f64", "add.f64 fma.rn.f64", ""},
        {"ld.global.nc.v4.f32", "ld.global.v2.f32 ld.global.v2.f32", "kernels/narrow-access"},
        {"st.global.v2.u64", "st.global.u64 st.u64", "kernels/narrow-access"},
        {"ld.global.v4.f32 ld.global.v4.f32", "ld.global.v4.f32", ""},
        {"ld.global.v4.u8", "ld.global.u8 ld.global.u8", ""},
        {"ld.shared.v4.f32", "ld.shared.f32 ld.shared.f32", ""},
        {"wgmma.mma_async.sync", "wgmma.fence.sync", "kernels/tensor-core"},
        {"mma.sync.aligned", "tcgen05.mma.cta_group::1", ""},
        {"cp.async.bulk.tensor.2d.shared::cluster.global", "cp.async.wait_all", "kernels/async-copy"}}) {
    EXPECT_EQ(regressions(before, now), expected) << before << " -> " << now;
  }
}

TEST(ObjectFiles, ADamagedOneHasNoSymbols) {
  const std::string program = read_file("/proc/self/exe", 4096).value();
  for (const size_t size : {0U, 6U, 50U, 64U, 4000U}) {
    EXPECT_TRUE(ObjectFile::parse(program.substr(0, size), 80).host.defined.empty()) << size;
  }
}

TEST(JitFlags, BelongToTheCallThatNamesTheSource) {
  using Flags = std::map<std::string, Strings>;
  EXPECT_EQ(flags_by_source(R"py(
COMMON = ["-O3", "-gencode", f"arch={arch}", "-DA=1"]  # "-G"
def both():
    load("a", sources=[root / "a.cu", "a.cpp"], extra_cuda_cflags=["--use_fast_math", f"-DN={n}"])
    load("b", extra_cuda_cflags=COMMON + ['-gencode', 'arch=compute_90a,code=sm_90a'], sources=(f"{root}/x/b.cu",))
def listed():
    sources = ["c.cu"]
    flags = ["-DC"]
    if debug:
        flags += ["-G"]
    return load("c", sources, extra_cuda_cflags=flags)
load("d", ["d.cu"])
)py"),
            (Flags{{"a.cu", {"--use_fast_math"}},
                   {"x/b.cu", {"-O3", "-DA=1", "-gencode", "arch=compute_90a,code=sm_90a"}},
                   {"c.cu", {"-DC"}},
                   {"d.cu", {}}}));
}

TEST(JitFlags, ACallWithComputedSourcesHasAnEmptyName) {
  EXPECT_EQ(
      flags_by_source(R"(load("a", glob("*.cu"), extra_cuda_cflags=["-D", "A=1", "-I", str(root)]))").at(""),
      (Strings{"-D", "A=1"}));
}

TEST(PinnedTorch, ItsLockFileWithMarkersIsReadBack) {
  const ToolLock lock{
      {"torch==2.9.1",
       {"networkx==3.6.1 ; python_full_version == '3.11.*'", "triton==3.5.1 ; sys_platform == 'linux'"}}};
  EXPECT_EQ(parse_lock(lock_text(lock)), lock);
}

TEST(PinnedNvcc, BringsTheMatchingPartsOfTheToolkit) {
  ToolSettings pin;
  pin.name = "nvcc";
  pin.version = "13.0.88";
  EXPECT_THAT(ToolPins::packages_for(pin).requirements,
              testing::IsSupersetOf(
                  {"nvidia-cuda-nvcc==13.0.88", "nvidia-nvvm==13.0.88", "nvidia-cuda-cccl==13.0.*"}));
}

}  // namespace
}  // namespace gatehouse::kernels
