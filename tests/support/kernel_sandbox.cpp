#include "support/kernel_sandbox.hpp"
#include "base/shell.hpp"

namespace gatehouse::test {

std::string spilling_kernel(std::string_view head, std::string_view values) {
  return concat("__global__ void __launch_bounds__(1024, 2)\n", head, " {\n  constexpr int n = ", values, R"(;
  float kept[n];
#pragma unroll
  for (int i = 0; i < n; ++i) kept[i] = x[i * threadIdx.x];
  __syncthreads();
#pragma unroll
  for (int i = 0; i < n; ++i) x[i + threadIdx.x] = kept[i] * kept[n - 1 - i];
}
)");
}

void KernelSandbox::SetUp() {
  REQUIRE_PROGRAM("nvcc");
  environment().set("REAL_NVCC", environment().find_program("nvcc")->native());
  before_nvcc("");
  // Leaving out the special functions of <cmath> saves a quarter of each compile, and huge pages another
  // fifth.
  write_script("../bin/nvcc",
               R"(echo "$*" >> "$SANDBOX/calls"; . "$SANDBOX/before-nvcc"
    export GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=67108864
    exec "$REAL_NVCC" -D_GLIBCXX_BITS_SPECFUN_H "$@")");
}

void KernelSandbox::start_with(std::string_view settings, std::string_view more) const {
  start(concat("rules:\n  format: off\n  kernels: {", settings, "}\n", more));
  ok("git checkout -qb work");
}

Outcome KernelSandbox::check(const std::string& options) const {
  commit_all();
  return sh("kernels-check " + options);
}

std::string KernelSandbox::query_json(const std::string& expression, const std::string& options) const {
  return ok(concat("kernels-check --format json ", options, " 2> /dev/null | /usr/bin/python3 -IS -c ",
                   shell_quote(concat("import json, sys\nresult = json.load(sys.stdin)['results'][0]\n"
                                      "data, findings = result['data'], result['findings']\n"
                                      "kernels = data['kernels']\nprint(",
                                      expression, ')'))));
}

std::string KernelSandbox::compiled() const {
  return ok(
      R"(touch ../calls; sed -nE 's/.*code=\[(sm_\w+).* (\S+)$/\2:\1/p' ../calls | sort | xargs; rm ../calls)");
}

size_t KernelSandbox::nvcc_calls() const {
  return split(ok("touch ../calls; cat ../calls; rm ../calls"), '\n').size();
}

}  // namespace gatehouse::test
