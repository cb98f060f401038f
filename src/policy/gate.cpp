#include "policy/gate.hpp"

#include "base/shell.hpp"

namespace gatehouse {
namespace {

constexpr std::string_view gate_prefix = "gate:";

/// Appends a gate after those it needs, and returns its position.
size_t place_gate(const Node& all, const std::string& name, Strings chain, std::vector<Gate>& placed) {
  if (const auto found = std::ranges::find(placed, name, &Gate::name); found != placed.end()) {
    return static_cast<size_t>(found - placed.begin());
  }
  Gate gate = Gate::of(CheckPolicy::of(all[name]).parse<GateSettings>());
  gate.yaml = all[name];
  const bool is_cycle = includes(chain, name);
  chain.push_back(name);
  if (is_cycle) {
    gate.settings.location.of("needs").reject(
        concat("gates need each other (", join(chain, " -> "), "); break the cycle"));
  }
  for (const std::string& need : gate.settings.needs) {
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

bool is_gate_id(std::string_view id) {
  return id.starts_with(gate_prefix);
}

std::string gate_name(std::string_view id) {
  return std::string(id.substr(is_gate_id(id) ? gate_prefix.size() : 0));
}

std::string gate_id(std::string_view name) {
  return concat(gate_prefix, gate_name(name));
}

Gate Gate::of(GateSettings settings) {
  Gate gate;
  gate.name = settings.name;
  gate.level = settings.level;
  gate.filter = filter_of(settings);
  gate.links = settings.link;
  gate.launcher = program_arguments(settings.launcher);
  gate.gpu_launcher = gate.launcher;
  if (!gate.launcher.empty()) {
    gate.requirements.push_back(gate.launcher.front());
  }
  for (const std::string& required : settings.requires_) {
    gate.requirements.push_back(lower(required) == "gpu" ? "gpu" : required);
  }
  for (const GateSettings::Sanitizers tool : settings.sanitizers) {
    gate.sanitizers.emplace_back(name_of(tool));
    add_missing(gate.requirements, {"gpu", "compute-sanitizer"});
  }
  gate.settings = std::move(settings);
  return gate;
}

std::vector<Gate> gates_in_order(const Node& gates) {
  std::vector<Gate> placed;
  for (const Node& gate : gates.children) {
    place_gate(gates, gate.key, {}, placed);
  }
  return placed;
}

}  // namespace gatehouse
