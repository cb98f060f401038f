#include "agents/call.hpp"

#include "policy/agent.hpp"

namespace gatehouse::agents {

void Call::add_file(Act::Kind kind, const std::string& name) const {
  if (is_known(name) && !name.empty() && !name.starts_with("/dev/") &&
      (!state.is_lost || name.starts_with('/'))) {
    const size_t mark = name.find(search_mark);
    acts.push_back({mark == std::string::npos ? kind : Act::Kind::remove,
                    (state.folder / name.substr(0, mark)).lexically_normal(),
                    program,
                    {},
                    mark == std::string::npos ? "" : name.substr(mark + 1)});
  }
}

bool evades_hooks(const std::string& name, const ShellState& state) {
  const auto found = state.variables.find(name);
  if (found == state.variables.end()) {
    return false;
  }
  const std::string value = lower(found->second.value_or(""));
  const bool is_off = includes(Views{"0", "false"}, value);
  if (std::ranges::any_of(agent_markers, [&name](const AgentMarker& marker) {
        return marker.variable == name && name != "AGENT";
      })) {
    return value.empty() || is_off;
  }
  return (is_one_of(name, "GATEHOUSE_SKIP SKIP LEFTHOOK_EXCLUDE") && !value.empty()) ||
         (is_one_of(name, "HUSKY LEFTHOOK") && is_off) ||
         (name.starts_with("GIT_CONFIG_") && contains(value, "core.hookspath"));
}

fs::path checkout_around(const fs::path& path) {
  std::error_code unreadable;
  for (fs::path folder = path; folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / ".git", unreadable)) {
      return folder.has_filename() ? folder : folder.parent_path();
    }
  }
  return {};
}

}  // namespace gatehouse::agents
