#pragma once

// The contents of rules/attribution.yaml.

#include <map>

#include "base/pattern.hpp"

namespace gatehouse::attribution {

/// Regular expressions by name. Another expression can include one as {name}.
using Terms = std::map<std::string, std::string, std::less<>>;

struct AiTool {
  std::string name;
  Strings cues{};

  /// Its names, addresses, links and so on.
  const Terms& terms() const;
};
using AiTools = std::vector<const AiTool*>;

struct Catalog {
  Terms terms;
  Strings phrases;
  /// By the name of a tool.
  std::map<std::string, Terms> tool_terms;
};
/// Only a text that has a tool's cue needs it.
const Catalog& catalog();

const std::vector<AiTool>& ai_tools();

/// The tools that have a cue at the start of a word in `text`.
AiTools tools_in(std::string_view text);

/// `expression` with each {term} filled in. A term that `tool` lacks matches nothing. Patterns are compiled
/// on first use and for one tool at a time, so a message that names no tool costs no compilation.
const Pattern& pattern(const std::string& expression, const AiTool* tool = nullptr);

}  // namespace gatehouse::attribution
