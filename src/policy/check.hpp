#pragma once

#include "base/glob.hpp"
#include "policy/node.hpp"
#include "policy/settings.hpp"

namespace gatehouse {

/// From the keys `paths` and `exclude`.
template <std::derived_from<Settings> RuleSettings>
PathFilter filter_of(const RuleSettings& settings) {
  return {Globs(settings.paths), Globs(settings.exclude)};
}

/// What the policy says of one rule or gate.
struct CheckPolicy {
  std::string name;
  Level level = Level::off;
  PathFilter filter;
  /// All its keys, validated and with defaults. Only code that treats all keys alike reads these; a rule has
  /// its settings struct.
  Node yaml;

  static CheckPolicy of(const Node& yaml);

  template <std::derived_from<Settings> RuleSettings>
  RuleSettings parse() const {
    RuleSettings settings;
    settings.read(yaml);
    settings.level = level;
    return settings;
  }
};

}  // namespace gatehouse
