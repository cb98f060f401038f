#include "agents/tools.hpp"

#include "base/error.hpp"

namespace gatehouse::agents {

const ToolFacts& tool_named(std::string_view name) {
  const auto* const found = std::ranges::find(all_tools, lower(name), &ToolFacts::name);
  if (found == all_tools.end()) {
    Strings names;
    std::ranges::transform(all_tools, std::back_inserter(names),
                           [](const ToolFacts& facts) { return std::string(facts.name); });
    throw UsageError(concat("unknown agent '", name, "'; ", suggest(name, names)));
  }
  return *found;
}

}  // namespace gatehouse::agents
