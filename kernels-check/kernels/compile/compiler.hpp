#pragma once

#include "kernels/compile/task.hpp"

namespace gatehouse::kernels {

/// Runs nvcc for one task. The constructor uses the revision, but compile() and scan() use no shared state.
class Compiler {
 public:
  /// `tick` is called many times a second while nvcc runs, and may throw to stop it.
  Compiler(const CompileTask& task, const std::string& scratch_name, std::function<void()> tick);
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;
  ~Compiler();

  /// Compiles host and device code to an object file.
  CompileResult compile() const;
  /// Runs only the preprocessor. Nothing if that fails.
  std::optional<Inputs> scan() const;

 private:
  ProcessResult run_nvcc(const Strings& options, Strings launcher = {}) const;
  /// The file that nvcc is given.
  fs::path source() const;
  std::string locate_ptx_errors(const std::string& output) const;
  std::optional<Inputs> read_inputs() const;

  const CompileTask& task_;
  Checkout& checkout_;
  std::function<void()> tick_;
  const Tool& nvcc_;
  fs::path scratch_;
};

/// The file name that the compiler gives for an error in the templates of `instantiate`.
constexpr std::string_view wrapper_name = "(instantiate)";

/// nvcc pastes the name of its source into shell commands.
bool is_unsafe_for_nvcc(std::string_view path);
/// Why nvcc cannot be given this task, if there is a reason.
std::optional<KernelFinding> check_prerequisites(const CompileTask& task);

}  // namespace gatehouse::kernels
