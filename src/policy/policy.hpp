#pragma once

#include <functional>
#include <optional>

#include "git/tree.hpp"
#include "policy/gate.hpp"
#include "policy/tool_pins.hpp"
#include "settings/agents.hpp"

namespace gatehouse {

constexpr std::string_view policy_file_name = ".gatehouse.yaml";
/// What applies where there is no such file.
constexpr std::string_view default_pack = "recommended";
/// One person's additions.
constexpr std::string_view local_policy_file_name = ".gatehouse.local.yaml";

struct Policy {
  /// A file's name, or "recommended" where there is no file.
  std::string source;
  /// Where the file was read from, if not from the working tree.
  std::optional<git::Oid> commit;
  /// The commits whose baselines count. With none, the working file does.
  git::Oids baseline_commits;
  /// All its keys, merged and with defaults.
  Node yaml;
  AgentSettings agents;
  ToolPins pins;
  FixMode fix = FixMode::manual;
  /// The policy file, those that it extends, and the lock file if the policy pins anything.
  Strings files;
  /// Empty unless the policy names it.
  std::string trunk;
  /// Patterns for the other branches that pull requests go into.
  Strings long_lived;
  /// Patterns for more files that `gatehouse review` gives a reviewer.
  Strings guidance;
  /// The logins, names and addresses that the rules for messages and pull requests exempt.
  Strings exempt_authors;
  /// The rules that are on.
  std::vector<CheckPolicy> rules;
  /// The rules that the policy names only to switch them off.
  std::vector<CheckPolicy> switched_off;
  /// Each after those it needs.
  std::vector<Gate> gates;
  /// The keys of the local file that were passed over, as they would loosen `agents` or `protected`.
  Strings overruled;

  /// Null if the rule is off.
  const CheckPolicy* rule(std::string_view id) const;
  bool has_switched_off(std::string_view id) const;
  /// Whether it is on or off. One that the policy does not name has its defaults.
  CheckPolicy rule_or_default(std::string_view id) const;

  template <typename RuleSettings>
  bool is_on() const {
    return rule(RuleSettings::id) != nullptr;
  }
  /// Whether the rule is on or off. One that the policy does not name has its defaults.
  template <typename RuleSettings>
  RuleSettings settings_for() const {
    return rule_or_default(RuleSettings::id).template parse<RuleSettings>();
  }
  /// Makes `agents` and `protected` at least as strict as they are in `floor`. Returns the keys that were
  /// not.
  Strings keep_limits_of(const Policy& floor);
  /// The gate must exist.
  const Gate& gate(const std::string& name) const { return *std::ranges::find(gates, name, &Gate::name); }
};

/// Gives the content of a file by its path from the repository's root, or nothing.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

/// All of these throw UsageError for a bad policy.
Policy parse_policy(std::string_view text, const std::string& source, const FileReader& read_extended);
/// The working file in `root`, or `recommended` if there is none, under the local file.
Policy working_policy(const fs::path& root);
Policy policy_from_file(const fs::path& file);
/// The commit's own policy, or `recommended` if it has none. Nothing outside the repository is read.
Policy policy_at(const git::Repository& repository, const git::Oid& commit);
/// The commit's own policy, or the working one if it has none, under the local file.
Policy committed_policy(const git::Repository& repository, const git::Oid& commit);

}  // namespace gatehouse
