#include "policy/agent.hpp"

#include "base/error.hpp"
#include "git/index.hpp"
#include "settings/protected.hpp"

namespace gatehouse {
namespace {

constexpr AgentAction all_actions[] = {AgentAction::stage_new_nix, AgentAction::stage,
                                       AgentAction::commit,        AgentAction::push,
                                       AgentAction::pull_request,  AgentAction::pip_under_nix};

Node& entry_in(Node& map, const std::string& key, Node::Kind kind) {
  map.kind = Node::Kind::map;
  if (map.find(key) == nullptr) {
    map.children.emplace_back().key = key;
  }
  Node& entry = *map.find(key);
  entry.kind = kind;
  return entry;
}

/// `floor` with the additional paths of `wanted`. The patterns of `floor` come last, so they decide.
CheckPolicy with_paths_of(CheckPolicy floor, const CheckPolicy& wanted) {
  const Strings kept = floor.parse<ProtectedSettings>().paths;
  Strings paths = wanted.parse<ProtectedSettings>().paths;
  std::erase_if(paths, [&kept](const std::string& path) { return includes(kept, path); });
  append(paths, kept);
  Node& list = entry_in(floor.yaml, "paths", Node::Kind::list);
  list.children.clear();
  for (const std::string& path : paths) {
    list.children.push_back(Node::scalar("", path));
  }
  floor.filter.paths = Globs(paths);
  floor.level = std::max(floor.level, wanted.level);
  return floor;
}

}  // namespace

Permission permission_for(const AgentSettings& settings, AgentAction action) {
  // In the order of AgentAction.
  const std::array permissions{settings.stage_new_nix.value_or(settings.stage),
                               settings.stage,
                               settings.commit,
                               settings.push,
                               settings.pull_request,
                               settings.pip_under_nix};
  return permissions.at(static_cast<size_t>(action));
}

bool limits_agents(const Policy& policy) {
  return policy.is_on<ProtectedSettings>() || std::ranges::any_of(all_actions, [&policy](AgentAction action) {
           return permission_for(policy.agents, action) != Permission::allow;
         });
}

Strings Policy::keep_limits_of(const Policy& floor) {
  Strings looser;
  for (const AgentAction action : all_actions) {
    if (const Permission least = permission_for(floor.agents, action);
        permission_for(agents, action) < least) {
      const std::string key(name_of(action));
      looser.push_back("agents." + key);
      // `gatehouse rules` prints the YAML, so that is what changes.
      entry_in(entry_in(yaml, "agents", Node::Kind::map), key, Node::Kind::scalar).text = name_of(least);
    }
  }
  agents.read(yaml["agents"]);
  if (const CheckPolicy* least = floor.rule(ProtectedSettings::id)) {
    const CheckPolicy wanted = rule(ProtectedSettings::id) != nullptr ? *rule(ProtectedSettings::id) : *least;
    if (rule(ProtectedSettings::id) == nullptr || wanted.level < least->level ||
        wanted.parse<ProtectedSettings>().exclude != least->parse<ProtectedSettings>().exclude) {
      looser.emplace_back("rules.protected");
    }
    const auto is_protected = [](const CheckPolicy& one) { return one.name == ProtectedSettings::id; };
    std::erase_if(rules, is_protected);
    std::erase_if(switched_off, is_protected);
    rules.push_back(with_paths_of(*least, wanted));
  }
  return looser;
}

std::string running_agent() {
  for (const AgentMarker& marker : agent_markers) {
    const std::string_view value = env_value(marker.variable);
    if (marker.value.empty() ? is_switched_on(marker.variable) : value == marker.value) {
      return concat(marker.agent.empty() ? value : marker.agent, " (", marker.variable, " is set)");
    }
  }
  return "";
}

bool is_in_ci() {
  // Agents set CI to keep programs from prompting.
  return is_in_actions() || (is_switched_on("CI") && running_agent().empty());
}

std::string hint_for_agent() {
  return concat(git::index_is_temporary() ? "stage the other files, commit without -a or paths"
                                          : "take it out of the commit with `git restore --staged PATH`",
                ", and tell the user about this edit");
}

void keep_committed_limits(Policy& policy, const git::Repository& repository) try {
  if (repository.head()) {
    const Policy committed = policy_at(repository, *repository.head());
    policy.keep_limits_of(committed);
    add_missing(policy.files, committed.files);
  }
} catch (const UsageError&) {
  // HEAD's policy is invalid, and the working file may be the fix for it.
}

Policy policy_for_agent(const git::Repository& repository) try {
  Policy policy = working_policy(repository.root());
  keep_committed_limits(policy, repository);
  return policy;
} catch (const UsageError& error) {
  if (std::string_view(error.what()).starts_with(local_policy_file_name) || !repository.head() ||
      !read_committed_file(repository, *repository.head(), std::string(policy_file_name))) {
    throw;
  }
  return policy_at(repository, *repository.head());
}

}  // namespace gatehouse
