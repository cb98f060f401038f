#include "base/shell.hpp"
#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

using ExampleKernels = Sandbox;

TEST_F(ExampleKernels, MatchTheirReferenceOnTheCpuAndTheirTestsCatchABug) {
  environment().set("CPU_CUDA", GATEHOUSE_SOURCE_DIR "/tests/support/cpu_cuda");
  write_script("../bin/build",
               R"(for name in matmul reduction; do sed -f "$CPU_CUDA/launches.sed" $name.cu; done > both.cpp
    c++ -std=c++17 -I "$CPU_CUDA" both.cpp kernels_test.o -o tests)");
  ok(concat("cp ", shell_quote(GATEHOUSE_SOURCE_DIR "/kernels-check/examples"),
            R"(/* .; c++ -std=c++17 -I "$CPU_CUDA" -c kernels_test.cpp; build)"));
  EXPECT_THAT(sh("./tests reduction && ./tests matmul"), exits(0, {"agrees"}));
  ok("sed -i 's/offset > 0/offset > 1/' reduction.cu; sed -i 's/k < side/k < side - 1/' matmul.cu; build");
  EXPECT_THAT(sh("./tests reduction"), exits(1, {"differs"}));
  EXPECT_THAT(sh("./tests matmul"), exits(1, {"differs"}));
}

}  // namespace
}  // namespace gatehouse::test
