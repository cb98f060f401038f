#pragma once

#include "engine/text/text_rule.hpp"

namespace gatehouse::content {

/// A named pattern of the policy that may not occur.
struct Ban {
  const Node* settings;
  PathFilter filter;
  Pattern pattern;

  /// The policy and the baseline have to name what is banned.
  bool is_spelled_out_in(const std::string& path) const;
  /// `found` is the match, and `line` where it starts.
  TextFinding fault(const Text& text, std::string_view found, size_t line) const;
};

/// Those of a map that are on. `flags` go before each pattern, as in "(?m)".
std::vector<Ban> bans_in(const Node& map, std::string_view flags);

}  // namespace gatehouse::content
