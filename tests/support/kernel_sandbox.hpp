#pragma once

#include "support/sandbox.hpp"

namespace gatehouse::test {

constexpr std::string_view plain_kernel = "__global__ void scale(float* x) { x[threadIdx.x] *= 2; }\n";

/// A kernel that may use 32 registers and keeps `values` floats alive, so that from about 30 on it spills.
/// `head` is what follows "void", as in "mix(float* x)".
std::string spilling_kernel(std::string_view head, std::string_view values);

/// ci/test installs torch and nvdisasm here. It is not on PATH, because disassembling would slow every test.
constexpr std::string_view conda_environment = GATEHOUSE_SOURCE_DIR "/.cache/tools/torch";

/// A repository for the real nvcc, whose calls are logged.
class KernelSandbox : public Sandbox {
 protected:
  void SetUp() override;

  /// Like start(), with these settings of the `kernels` rule, and then on a branch of its own.
  void start_with(std::string_view settings, std::string_view more = "") const;
  void use_conda_environment() {
    environment().set("PATH", concat(environment().get("PATH").value(), ':', conda_environment, "/bin"));
  }
  /// Commits everything past the hooks.
  void commit_all() const { ok("git add -A; git commit -q --no-verify -m Change"); }
  /// Commits everything and runs kernels-check on the branch.
  Outcome check(const std::string& options = "") const;
  /// Runs kernels-check and evaluates a Python expression over `data`, `kernels` and `findings` of the first
  /// result.
  std::string query_json(const std::string& expression, const std::string& options = "") const;
  /// "a.cu:sm_80 b.cu:sm_80" for what nvcc has compiled since the last call.
  std::string compiled() const;
  /// How often nvcc has started since the last call of this or compiled().
  size_t nvcc_calls() const;
  /// Has the logging script run this before nvcc, as "$REAL_NVCC".
  void before_nvcc(std::string_view script) const { write("../before-nvcc", script); }
};

}  // namespace gatehouse::test
