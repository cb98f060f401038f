#pragma once

#include "kernels/compile/diagnostics.hpp"
#include "kernels/compile/object_file.hpp"
#include "kernels/findings.hpp"
#include "kernels/project/revision.hpp"

namespace gatehouse::kernels {

struct CompileResult {
  bool succeeded = false;
  /// Its paths are relative to the repository's root.
  std::string output{};
  ObjectFile object{};
  /// Nothing if the preprocessor failed.
  std::optional<Inputs> inputs{};
  /// Set if the compile failed for a reason that says nothing about the code.
  std::optional<KernelFinding> blocked_by{};
  /// These two are read from `output`.
  Resources resources{};
  std::vector<CompileError> errors{};

  static auto members(auto& self) { return std::tie(self.succeeded, self.output, self.object); }
};

/// The compile of one unit of one revision for one architecture.
struct CompileTask {
  ProjectRevision* revision = nullptr;
  Unit unit;
  Architecture architecture;
  std::optional<CompileResult> result{};
  bool was_cached = false;

  bool has_succeeded() const { return result && result->succeeded; }
};
using CompileTasks = std::vector<CompileTask*>;

/// A source and an architecture that the change affects.
struct CompilePair {
  CompileTask* head = nullptr;
  /// The same compile in each base that has the source.
  CompileTasks bases{};
  /// No base builds this source for this architecture, so even an error in old code counts against the
  /// change.
  bool is_new = true;
  /// The preprocessor failed, and nothing else suggests that the change affects this source.
  bool is_unconfirmed = false;
  /// It is unconfirmed because the hook had no time to run the preprocessor, so it is not compiled either.
  bool is_left_to_ci = false;

  bool base_compiles() const { return std::ranges::any_of(bases, &CompileTask::has_succeeded); }
  bool is_done() const {
    return head->result && std::ranges::all_of(bases, [](auto* base) { return base->result.has_value(); });
  }
};

}  // namespace gatehouse::kernels
