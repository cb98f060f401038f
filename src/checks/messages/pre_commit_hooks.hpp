#pragma once

// The hooks of a .pre-commit-config.yaml that the `pre-commit` rule hands to prek.

#include "engine/rule.hpp"
#include "settings/pre_commit.hpp"

namespace gatehouse::pre_commit {

/// One use of a hook.
struct Hook {
  /// Its alias, or else its id.
  std::string name;
  std::string id;
  /// A config that has only this hook, so that prek fetches no other repository.
  std::string config;
  /// Its `files` expression; empty if it runs whatever has changed.
  std::string files;
  /// The stages that the config gives it, in today's spelling. Empty if its own repository decides.
  Strings stages;

  /// As --only and GATEHOUSE_SKIP name it.
  std::string full_id() const { return concat(PreCommitSettings::id, ':', name); }
};

/// The hooks that the settings name, from the config in `tree`. Throws Blocked.
std::vector<Hook> find_hooks(const PreCommitSettings& settings, const git::Repository& repository,
                             const git::Tree& tree);

/// The stages at which the hook runs. prek is asked once if the config does not say. If that fails, there are
/// none and `result` gets a blocker, so that the other hooks still run.
Strings stages_of(const Hook& hook, const RuleInput& input, Result& result);

/// Writes the hook's config to the cache, and returns the command that runs the hook at a stage.
Strings prek_command(const Hook& hook, std::string_view stage, const Context& context);

/// Runs the hooks of the commit-msg stage on each message of the change.
Result check_messages(const RuleInput& input, const PreCommitSettings& settings);

}  // namespace gatehouse::pre_commit
