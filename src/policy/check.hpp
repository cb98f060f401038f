#pragma once

// The settings of one rule or gate.

#include <chrono>

#include "base/glob.hpp"
#include "policy/node.hpp"

namespace gatehouse {

enum class Level { off, note, warn, error };
/// From a setting that is `error`, `warn` or `off`.
Level level_of(const Node& setting);

/// From the keys `paths` and `exclude`.
PathFilter filter_of(const Node& settings);

/// What every rule and gate has. `settings` holds all its keys, validated and with defaults.
struct CheckPolicy {
  std::string name;
  Level level = Level::off;
  PathFilter filter;
  Node settings;

  static CheckPolicy of(const Node& settings);
};

/// What a gate is called among the rules. Either function also takes its own result.
std::string gate_id(std::string_view name);
std::string gate_name(std::string_view id);
bool is_gate_id(std::string_view id);

struct Gate : CheckPolicy {
  std::string command;
  /// Every gate that must run first, directly or not.
  Strings needs;
  /// "gpu" and programs. Both lists include those of `needs`.
  Strings requirements;
  Strings links;
  Strings occasions;
  std::chrono::seconds timeout{};
  bool skip_if_missing = false;
  /// What is put before the command, such as srun.
  Strings launcher;
  /// The launcher that leads to its GPU: its own, unless it requires one only for a need.
  Strings gpu_launcher;
  /// The tools of compute-sanitizer that the command runs under, one after the other.
  Strings sanitizers;
  /// Whether it passes only if a test ran.
  bool runs_tests = false;

  bool is_linter() const { return static_cast<bool>(settings["findings"]); }
  bool takes_sources() const { return is_linter() || settings["sources"]; }
  bool is_benchmark() const { return static_cast<bool>(settings["benchmark"]); }
  /// Whether it is a benchmark whose reference is the same command on the base.
  bool measures_base() const {
    const Node& benchmark = settings["benchmark"];
    return benchmark && !benchmark["reference"] && !benchmark["reference-name"];
  }
  bool requires_gpu() const { return includes(requirements, "gpu"); }
  std::string id() const { return gate_id(name); }
  /// Adds to its `env`.
  void set_variable(const std::string& variable, const std::string& value);
};

/// One that needs no other, from settings that have all their defaults.
Gate gate_of(const Node& settings);

/// All of the map `gates`, each after those that it needs. Throws UsageError.
std::vector<Gate> gates_in_order(const Node& gates);

}  // namespace gatehouse
