#pragma once

// The workflows and stages that a policy defines.

#include "policy/policy.hpp"

namespace gatehouse::workflow {

struct Stage {
  std::string name;
  /// Paths within the task's folder.
  Strings artifacts{};
  Strings gates{};
  size_t reviews = 0;
  /// The stage that a rejection leads back to. If empty, this stage is submitted again.
  std::string returns_to{};
  Strings freeze{};
  /// Those of `gates` that must also pass in every later stage.
  Strings lasting{};
  bool has_variants = false;

  /// Such a stage reviews what was submitted in the stage before it.
  bool is_review_only() const { return reviews > 0 && artifacts.empty() && gates.empty(); }
};

/// A ledger records its plan at the start, so that a later policy cannot change what its events mean.
struct Plan {
  std::string workflow;
  std::vector<Stage> stages;

  /// Returns the number of stages if none has that name.
  size_t index_of(std::string_view stage) const;
  /// The lasting gates of the earlier stages, followed by the stage's own gates.
  Strings gates_of(size_t stage) const;
  Strings artifacts_through(size_t stage) const;
  /// Events are tied to the code from the first stage that has a gate onwards.
  bool tracks_code_at(size_t stage) const;
  /// Describes the first requirement of `required` that this plan lacks. Empty if it has them all.
  std::string missing_requirement(const Plan& required) const;
};

struct Workflow {
  Plan plan;
  /// Each task has a subfolder here.
  std::string folder;
  Globs code;
  /// The artifact that declares the shapes, if there is one.
  std::string shapes{};
  /// What a new task starts with, by the path in its folder.
  std::map<std::string, std::string> templates{};
  /// For each gate of the policy, a digest of `code` and of the settings that decide the gate's result.
  std::map<std::string, std::string> settings_digests{};
};

/// Throws UsageError.
std::vector<Workflow> workflows_of(const Policy& policy);

}  // namespace gatehouse::workflow
