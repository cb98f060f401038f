#include "base/error.hpp"
#include "policy/settings_reader.hpp"

namespace gatehouse {

const Location& Location::of(std::string_view key) const {
  const auto found = std::ranges::find(keys, key, &decltype(keys)::value_type::first);
  return found != keys.end() ? found->second : *this;
}

void Location::reject(std::string_view problem) const {
  throw UsageError(concat(source, line > 0 ? concat(':', line) : "", ": ", problem));
}

void read_location(const Node& node, Settings& settings) {
  // Options that are laid over a map of the policy do not make it another map.
  if (settings.location.source.empty()) {
    settings.name = node.key;
    settings.location = {node.source, node.line};
  }
  auto& keys = settings.location.keys;
  for (const Node& child : node.children) {
    if (!child.source.empty()) {
      keys.emplace(keys.begin(), child.key, Location{child.source, child.line});
    }
  }
}

}  // namespace gatehouse
