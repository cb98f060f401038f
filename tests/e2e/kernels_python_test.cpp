// PyTorch extensions, with the real torch.

#include "support/kernel_sandbox.hpp"

namespace gatehouse::test {
namespace {

class KernelExtensions : public KernelSandbox {
 protected:
  void SetUp() override {
    KernelSandbox::SetUp();
    // As after `conda activate`, except that python3 on PATH is still another one.
    environment().set("CONDA_PREFIX", conda_environment);
    REQUIRE_PROGRAM(concat(conda_environment, "/bin/python3"));
  }
};

TEST_F(KernelExtensions, SetupPyGivesTheSourcesAndFlagsOfTheRealBuild) {
  write("setup.py", R"(import os, subprocess, sys
from build_tools import options
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension
subprocess.run(["git", "submodule", "update", "--init", "missing"], check=True)
wanted = os.getenv("OPS_BUILD_CUDA", "0") == "1"
flags = {"cxx": [], "nvcc": options.NVCC}
ops = CUDAExtension("ops", ["csrc/a.cu"], extra_compile_args=flags)
setup(name="ops", ext_modules=[ops] if wanted else [], cmdclass={"build_ext": BuildExtension})
sys.exit(0)
)");
  write("build_tools/options.py", "NVCC = []\n");
  write("csrc/a.cu",
        "#include <c10/macros/Export.h>\n#ifndef __CUDA_NO_HALF_OPERATORS__\n#error not torch's "
        "flags\n#endif\n" +
            replace_all(spilling_kernel("mix(float* x)", "60"), "__launch_bounds__(1024, 2)", ""));
  write("ops.py", "");
  ok("git init -q; git add -A; gatehouse init");
  EXPECT_THAT(read(".gatehouse.yaml"), HasSubstr("setup-py: {source: ., env: {OPS_BUILD_CUDA: '1'}}"));
  start_with("setup-py: {source: ., env: {OPS_BUILD_CUDA: '1'}}");
  write("ops.py", "VALUE = 1\n");
  commit_all();
  EXPECT_THAT(sh(only_on_path("git") + "kernels-check"), exits(0, {"affects no CUDA source"}));
  write("build_tools/options.py", "NVCC = ['--maxrregcount=32']\n");
  EXPECT_THAT(check(), exits(1, {"csrc/a.cu:6: mix spills registers"}));
  EXPECT_THAT(sh("CONDA_PREFIX= PYTHONNOUSERSITE=1 PATH=$SANDBOX/bin:" GATEHOUSE_PROGRAMS_DIR
                 ":/usr/bin kernels-check"),
              exits(3, {"[kernels/no-torch]", "pin torch under `tools`"}));
  EXPECT_EQ(ok("git status --short --ignored"), "");
}

TEST_F(KernelExtensions, AnExtensionThatIsCompiledAtRunTimeGetsTheFlagsOfItsCall) {
  const std::string loader =
      "from torch.utils.cpp_extension import load\n\nload('ops', [root / 'a.cu'], "
      "extra_cuda_cflags=['-DTILE=32'])\n";
  write("pkg/ops.py", loader);
  write("pkg/csrc/a.cu",
        "#include <c10/macros/Export.h>\nstatic_assert(TILE == 32 && __CUDA_NO_HALF_OPERATORS__);\n");
  ok("git init -q; git add -A; gatehouse init");
  EXPECT_THAT(read(".gatehouse.yaml"), HasSubstr("jit: [/pkg/ops.py]"));
  start_with("jit: pkg/ops.py");
  write("pkg/ops.py", replace_all(loader, "32", "64"));
  EXPECT_THAT(check(), exits(1, {"pkg/csrc/a.cu:2: static assertion failed"}));
}

}  // namespace
}  // namespace gatehouse::test
