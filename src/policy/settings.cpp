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
  settings.name = node.key;
  settings.location = {node.source, node.line};
  for (const Node& child : node.children) {
    if (!child.source.empty()) {
      settings.location.keys.emplace_back(child.key, Location{child.source, child.line});
    }
  }
}

}  // namespace gatehouse
