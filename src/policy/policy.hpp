#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "base/glob.hpp"
#include "git/tree.hpp"
#include "policy/node.hpp"

namespace gatehouse {

constexpr std::string_view policy_file_name = ".gatehouse.yaml";

enum class Level { off, note, warn, error };

/// What every rule and gate has. `settings` holds all its keys, validated and with defaults.
struct CheckPolicy {
  std::string name;
  Level level = Level::off;
  PathFilter filter;
  Node settings;
};

struct Gate : CheckPolicy {
  std::string command;
  /// Every gate that must run first, directly or not.
  Strings needs;
  /// "gpu" and programs. Both lists include those of `needs`.
  Strings requirements;
  Strings links;
  Strings occasions;
  std::chrono::seconds timeout{};
  bool skip_if_missing = false;

  std::string id() const { return "gate:" + name; }
};

struct Policy {
  /// A file's name, or "recommended" where there is no file.
  std::string source;
  /// Where the file was read from, if not from the working tree.
  std::optional<git::Oid> commit;
  /// The policy file and those that it extends.
  Strings files;
  /// Empty unless the policy names it.
  std::string trunk;
  /// The rules that are on.
  std::vector<CheckPolicy> rules;
  /// Each after those it needs.
  std::vector<Gate> gates;

  /// Null if the rule is off.
  const CheckPolicy* rule(std::string_view id) const;
  /// The gate must exist.
  const Gate& gate(const std::string& name) const { return *std::ranges::find(gates, name, &Gate::name); }
};

/// Gives the content of a file by its path from the repository's root, or nothing.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

/// All of these throw UsageError for a bad policy.
Policy parse_policy(std::string_view text, const std::string& source, const FileReader& read_extended);
/// The working file in `root`, or `recommended` if there is none.
Policy working_policy(const fs::path& root);
Policy policy_from_file(const fs::path& file);
/// The commit's own policy, or the working one if it has none.
Policy committed_policy(const git::Repository& repository, const git::Oid& commit, const git::Tree& tree);

}  // namespace gatehouse
