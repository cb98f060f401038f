#include "policy/check.hpp"

namespace gatehouse {
namespace {

constexpr std::string_view gate_prefix = "gate:";

/// Appends a gate after those it needs, and returns its position.
size_t place_gate(const Node& all, const std::string& name, Strings chain, std::vector<Gate>& placed) {
  if (const auto found = std::ranges::find(placed, name, &Gate::name); found != placed.end()) {
    return static_cast<size_t>(found - placed.begin());
  }
  const Node& settings = all[name];
  const bool is_cycle = includes(chain, name);
  chain.push_back(name);
  if (is_cycle) {
    settings["needs"].reject(concat("gates need each other (", join(chain, " -> "), "); break the cycle"));
  }
  Gate gate = gate_of(settings);
  for (const std::string& need : settings["needs"].texts()) {
    const size_t position = place_gate(all, need, chain, placed);
    if (!gate.requires_gpu() && placed[position].requires_gpu()) {
      gate.gpu_launcher = placed[position].gpu_launcher;
    }
    add_missing(gate.needs, placed[position].needs);
    add_missing(gate.needs, {need});
    add_missing(gate.requirements, placed[position].requirements);
    add_missing(gate.links, placed[position].links);
  }
  placed.push_back(std::move(gate));
  return placed.size() - 1;
}

}  // namespace

PathFilter filter_of(const Node& settings) {
  return {Globs(settings["paths"].texts()), Globs(settings["exclude"].texts())};
}

CheckPolicy CheckPolicy::of(const Node& settings) {
  return {settings.key, level_of(settings["level"]), filter_of(settings), settings};
}

bool is_gate_id(std::string_view id) {
  return id.starts_with(gate_prefix);
}

std::string gate_name(std::string_view id) {
  return std::string(id.substr(is_gate_id(id) ? gate_prefix.size() : 0));
}

std::string gate_id(std::string_view name) {
  return concat(gate_prefix, gate_name(name));
}

Level level_of(const Node& setting) {
  return setting.text == "off" ? Level::off : setting.text == "warn" ? Level::warn : Level::error;
}

Gate gate_of(const Node& settings) {
  Gate gate;
  static_cast<CheckPolicy&>(gate) = CheckPolicy::of(settings);
  gate.command = settings["run"].text;
  for (const std::string& required : settings["requires"].texts()) {
    gate.requirements.push_back(lower(required) == "gpu" ? "gpu" : required);
  }
  gate.links = settings["link"].texts();
  gate.occasions = settings["when"].texts();
  gate.timeout = std::chrono::seconds(settings["timeout"].integer());
  gate.skip_if_missing = settings["if-missing"].text == "skip";
  gate.launcher = settings["launcher"].words();
  gate.gpu_launcher = gate.launcher;
  if (!gate.launcher.empty()) {
    gate.requirements.insert(gate.requirements.begin(), gate.launcher.front());
  }
  gate.sanitizers = settings["sanitizers"].texts();
  if (!gate.sanitizers.empty()) {
    add_missing(gate.requirements, {"gpu", "compute-sanitizer"});
  }
  return gate;
}

void Gate::set_variable(const std::string& variable, const std::string& value) {
  settings.overlay(Node::map("", {Node::map("env", {Node::scalar(variable, value)})}));
}

std::vector<Gate> gates_in_order(const Node& gates) {
  std::vector<Gate> placed;
  for (const Node& settings : gates.children) {
    place_gate(gates, settings.key, {}, placed);
  }
  return placed;
}

}  // namespace gatehouse
