#pragma once

// The stages that a policy declares.

#include <map>

#include "policy/policy.hpp"

namespace gatehouse::workflow {

struct Stage {
  std::string name;
  /// Paths within the work's folder.
  Strings artifacts{};
  Strings gates{};
  size_t reviews = 0;
  /// Where a rejection leads. If empty, the stage is submitted again.
  std::string returns_to{};
  Strings freeze{};
  /// Those of `gates` that must also pass in every later stage.
  Strings lasting{};
  bool has_variants = false;

  /// It reviews what the stage before it has submitted.
  bool is_only_review() const { return reviews > 0 && artifacts.empty() && gates.empty(); }
};

/// What a ledger records at its start, so that a later policy cannot change what its entries mean.
struct Plan {
  std::string workflow;
  std::vector<Stage> stages;

  /// The number of stages if there is none of that name.
  size_t position_of(std::string_view stage) const;
  /// Its own gates, after the lasting ones of the stages before it.
  Strings gates_of(size_t stage) const;
  Strings artifacts_through(size_t stage) const;
  bool judges_code_by(size_t stage) const;
  /// The first thing that `wanted` asks for and this does not; empty if there is none.
  std::string shortfall(const Plan& wanted) const;
};

struct Workflow {
  Plan plan;
  /// Each work has a folder in it.
  std::string folder;
  Globs code;
  /// For each gate of the policy, a digest of what decides its verdict and of `code`.
  std::map<std::string, std::string> terms{};
};

/// Throws UsageError.
std::vector<Workflow> workflows_of(const Policy& policy);

}  // namespace gatehouse::workflow
