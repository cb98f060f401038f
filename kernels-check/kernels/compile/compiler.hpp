#pragma once

#include "kernels/compile/task.hpp"

namespace gatehouse::kernels {

/// One task's calls of nvcc. Making it needs the revision; running it needs nothing that is shared.
class Compiler {
 public:
  /// `tick` is called many times a second while nvcc runs, and may throw to stop it.
  Compiler(const CompileTask& task, const std::string& scratch_name, std::function<void()> tick);
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;
  ~Compiler();

  /// Host and device code, down to an object file.
  Build compile() const;
  /// The files that the source reads; nothing if the preprocessor fails.
  std::optional<Strings> scan() const;

 private:
  ProcessResult call(const Strings& launcher, const Strings& options) const;
  std::string locate_ptx_errors(const std::string& output) const;
  std::optional<Strings> dependencies() const;

  const CompileTask& task_;
  Checkout& checkout_;
  std::function<void()> tick_;
  fs::path nvcc_;
  fs::path scratch_;
};

/// Why nvcc must not be given this task, if there is a reason.
std::optional<Finding> unfit_for_nvcc(const CompileTask& task, const Toolkit& toolkit);

}  // namespace gatehouse::kernels
