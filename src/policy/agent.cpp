#include "policy/agent.hpp"

#include "base/error.hpp"
#include "git/index.hpp"

namespace gatehouse {
namespace {

constexpr std::array permission_names{"allow", "ask", "deny"};

Node& entry_in(Node& map, const std::string& key, Node::Kind kind) {
  map.kind = Node::Kind::map;
  if (map.find(key) == nullptr) {
    map.children.emplace_back().key = key;
  }
  Node& entry = *map.find(key);
  entry.kind = kind;
  return entry;
}

/// `floor` and those of `wanted`'s paths that it lacks. Its own patterns come last, so they decide.
CheckPolicy widened(CheckPolicy floor, const CheckPolicy& wanted) {
  const Strings kept = floor.yaml["paths"].texts();
  Strings paths = wanted.yaml["paths"].texts();
  std::erase_if(paths, [&kept](const std::string& path) { return includes(kept, path); });
  paths.insert(paths.end(), kept.begin(), kept.end());
  Node& list = entry_in(floor.yaml, "paths", Node::Kind::list);
  list.children.clear();
  for (const std::string& path : paths) {
    Node& item = list.children.emplace_back();
    item.kind = Node::Kind::scalar;
    item.text = path;
  }
  floor.filter.paths = Globs(paths);
  floor.level = std::max(floor.level, wanted.level);
  return floor;
}

}  // namespace

Permission permission_for(const Policy& policy, std::string_view action) {
  const Node& value = policy.yaml["agents"][action];
  if (!value && action == "stage-new-nix") {
    return permission_for(policy, "stage");
  }
  return value.text == "deny" ? Permission::deny : value.text == "ask" ? Permission::ask : Permission::allow;
}

Strings Policy::keep_limits_of(const Policy& floor) {
  Strings looser;
  // This one follows `stage` while it is unset, so it goes first.
  for (const char* action : {"stage-new-nix", "stage", "commit", "push", "pull-request", "pip-under-nix"}) {
    if (const Permission least = permission_for(floor, action); permission_for(*this, action) < least) {
      looser.push_back(concat("agents.", action));
      entry_in(entry_in(yaml, "agents", Node::Kind::map), action, Node::Kind::scalar).text =
          permission_names.at(static_cast<size_t>(least));
    }
  }
  agents.read(yaml["agents"]);
  if (const CheckPolicy* least = floor.rule("protected")) {
    const CheckPolicy wanted = rule("protected") != nullptr ? *rule("protected") : *least;
    if (rule("protected") == nullptr || wanted.level < least->level ||
        wanted.yaml["exclude"].texts() != least->yaml["exclude"].texts()) {
      looser.emplace_back("rules.protected");
    }
    const auto is_it = [](const CheckPolicy& one) { return one.name == "protected"; };
    std::erase_if(rules, is_it);
    std::erase_if(switched_off, is_it);
    rules.push_back(widened(*least, wanted));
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
  return concat(git::index_is_provisional() ? "stage the other files, commit without -a or paths"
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
  // The working file is what mends it.
}

Policy limits_in(const git::Repository& repository) try {
  Policy policy = working_policy(repository.root());
  keep_committed_limits(policy, repository);
  return policy;
} catch (const UsageError& error) {
  if (std::string_view(error.what()).starts_with(local_policy_file_name) || !repository.head() ||
      !read_top_file(repository, *repository.head(), std::string(policy_file_name)).content) {
    throw;
  }
  return policy_at(repository, *repository.head());
}

}  // namespace gatehouse
