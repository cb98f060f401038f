#pragma once

#include <map>

#include "base/text.hpp"

namespace gatehouse::setup {

constexpr std::string_view precommit_config_name = ".pre-commit-config.yaml";

/// A config of pre-commit or prek, translated for a policy. Each setting is YAML, such as "max-kib: 500".
struct PrecommitImport {
  /// The settings of each rule.
  std::map<std::string, Strings> rules{};
  /// The changes to each formatter's definition.
  std::map<std::string, Strings> formatters{};
  /// Empty unless the config pins one.
  std::string clang_format_version{};
  /// The settings of each banned pattern.
  std::map<std::string, Strings> bans{};
  /// Quoted commands that could be gates, by name.
  std::map<std::string, std::string> commands{};
  /// Sentences that say which hooks were imported, and why the others were not.
  Strings messages{};
};

/// `tracked_paths` tell which arguments of a formatter name a config file.
PrecommitImport import_precommit_config(std::string_view config, const Strings& tracked_paths);

inline std::string flow_map(const Strings& settings) {
  return concat('{', join(settings, ", "), '}');
}

}  // namespace gatehouse::setup
