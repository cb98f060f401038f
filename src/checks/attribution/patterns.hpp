#pragma once

#include <map>
#include <optional>
#include <vector>

#include "base/pattern.hpp"
#include "policy/node.hpp"

namespace gatehouse::attribution {

/// An entry under `tools` in rules/attribution.yaml. Its key is its name.
using Tool = Node;

/// The patterns of rules/attribution.yaml. Each is compiled on first use and for one tool only, so that a
/// message which names no tool costs no compilation at all.
class Patterns {
 public:
  Patterns();

  /// The tools whose cues occur in `text`.
  std::vector<const Tool*> tools_in(std::string_view text) const;
  const Node& phrases() const { return data_["phrases"]; }

  /// `expression` with each {term} filled in. A term that `tool` lacks matches nothing.
  const Pattern& pattern(const std::string& expression, const Tool* tool = nullptr);

 private:
  std::string expand(std::string_view expression, const Tool* tool) const;

  Node data_;
  std::map<std::pair<const Tool*, std::string>, Pattern> compiled_;
};

}  // namespace gatehouse::attribution
