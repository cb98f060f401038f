#pragma once

// The hooks of a .pre-commit-config.yaml, each completed with what rules/pre-commit.yaml knows about it.

#include <stdexcept>

#include <functional>
#include "policy/node.hpp"

namespace gatehouse::setup {

/// The tags that a repository has for a commit, whose hash may be abbreviated. Empty if it cannot be asked.
using TagsOfCommit = std::function<Strings(const std::string& repository, const std::string& commit)>;

/// The contents of rules/pre-commit.yaml.
const Node& precommit_data();

/// Gatehouse cannot run a hook in the way that was tried. The text is the reason, as a clause.
struct NotImportable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// One use of a hook.
struct ConfigHook {
  /// The config's keys, laid over those of the hook's manifest.
  Node keys;
  /// Its entry in rules/pre-commit.yaml. Null for a local hook, and for one that is not known.
  Node known;
  /// The config's top-level keys.
  Node config;
  std::string repo;
  std::string rev;
  /// The release that `rev` names, or that a comment beside it names. Empty if there is none.
  std::string version;
  /// The package of the Python package index that is built from `repo`, if any.
  std::string package;

  const Node& operator[](std::string_view key) const { return keys[key]; }
  const std::string& id() const { return keys["id"].text; }
  /// Its alias, or else its id.
  const std::string& name() const { return keys[keys["alias"] ? "alias" : "id"].text; }
  /// With the current names. A hook that names none runs at pre-commit.
  Strings stages() const;
  bool runs_at(std::string_view stage) const { return includes(stages(), stage); }
  bool always_runs() const;
  bool takes_files() const;
  /// "system" and "script" also stand for their newer names.
  std::string language() const;
  /// Its `entry` and then its `args`.
  Strings command() const;
  /// Such as "3.12". Empty if any version will do.
  std::string python_version() const;
};

/// Throws UsageError if `text` is not YAML.
std::vector<ConfigHook> read_hooks(std::string_view text, const TagsOfCommit& tags_of);

/// `arguments` without these options. One that ends with "=" takes a value, which is removed too.
Strings without_options(const Strings& arguments, const Strings& options);

}  // namespace gatehouse::setup
