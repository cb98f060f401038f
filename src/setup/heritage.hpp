#pragma once

#include <map>

#include "git/tree.hpp"

namespace gatehouse::setup {

constexpr std::string_view pre_commit_config_name = ".pre-commit-config.yaml";

/// What a config of pre-commit or prek comes to in a policy. Settings are YAML, as in "max-kib: 500".
struct Heritage {
  /// By rule.
  std::map<std::string, Strings> rules;
  /// By formatter: changes to its definition.
  std::map<std::string, Strings> formatters;
  /// Empty unless the config pins one.
  std::string clang_format_version;
  /// By name: the settings of a pattern to ban.
  std::map<std::string, Strings> bans;
  /// By name: a quoted command that could be a gate.
  std::map<std::string, std::string> commands;
  /// Which hooks were carried over and which were not, a sentence each.
  Strings remarks;
};

/// `tree` has the files that the config's patterns are tried on.
Heritage inherit(std::string_view config, const git::Tree& tree);

inline std::string flow_map(const Strings& settings) {
  return concat('{', join(settings, ", "), '}');
}

}  // namespace gatehouse::setup
