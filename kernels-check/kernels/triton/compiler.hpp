#pragma once

#include "kernels/compile/machine_code.hpp"
#include "kernels/kernel.hpp"
#include "kernels/project/python.hpp"
#include "kernels/triton/launches.hpp"

namespace gatehouse::kernels::triton {

struct CompileFailure {
  enum class Kind {
    code,
    /// The autotuner passes over a config that fails in this way.
    rejected,
    /// The launch does not fit the kernel's parameters.
    outdated,
    missing_module,
    timeout,
    machine,
  };

  Kind kind = Kind::code;
  std::string message{};
  /// In the lines() of the excerpt, so that a cached result stays right when the code moves.
  std::optional<size_t> position{};
  /// How far down in that line it lies.
  size_t line_offset = 0;

  /// Whether the code alone decides that it happens.
  bool is_repeatable() const { return kind <= Kind::outdated; }
  static auto members(auto& self) {
    return std::tie(self.kind, self.message, self.position, self.line_offset);
  }
};

/// What a launch gives under one autotune config.
struct Variant {
  /// The integer constants and the config, as in "BLOCK=64, num_warps=4".
  std::string label{};
  std::optional<CompileFailure> failure{};
  ResourceUsage usage{};
  /// What a launch asks for. Tensor memory is in columns.
  uint32_t dynamic_shared = 0;
  uint32_t tensor_memory = 0;
  MachineCode code{};
  /// The positions of the statements that were compiled.
  std::set<size_t> reached{};

  static auto members(auto& self) {
    return std::tie(self.label, self.failure, self.usage, self.dynamic_shared, self.tensor_memory, self.code,
                    self.reached);
  }
};
using Variants = std::vector<Variant>;

/// One launch of one version of a kernel, for one architecture.
struct Job {
  const python::Excerpt* excerpt = nullptr;
  const Launch* launch = nullptr;
  Architecture architecture;
  /// Arguments for which the kernel has no parameter are left out.
  bool may_have_more = false;
  /// Nothing until it has been run.
  std::optional<Variants> variants{};
  bool was_cached = false;
};

/// Completes jobs from the cache, and all the others with one start of Python.
class Compiler {
 public:
  /// Throws MissingPrerequisite if there is no Triton.
  Compiler(const Session& session, const KernelsSettings& settings);

  /// For example "3.5.1".
  const std::string& version() const { return python_.triton_version; }
  /// Triton brings its own.
  fs::path disassembler() const { return fs::path(python_.triton) / "backends/nvidia/bin/nvdisasm"; }
  /// No job starts after `time_budget`. Throws MissingPrerequisite if this Triton cannot be used.
  void run(const std::vector<Job*>& jobs, size_t processes,
           std::optional<std::chrono::seconds> time_budget) const;

 private:
  Digest key_of(const Job& job) const;
  void start_helper(const fs::path& folder) const;
  std::optional<Variants> read_variants(const Job& job, const std::string& stem) const;

  const Session& session_;
  const KernelsSettings& settings_;
  Python python_;
  Environment environment_;
  Hasher identity_;
};

}  // namespace gatehouse::kernels::triton
