#pragma once

#include "policy/check.hpp"
#include "settings/gate.hpp"

namespace gatehouse {

/// The id of a gate is "gate:NAME", which sets it apart from the rules. Both functions accept either form.
std::string gate_id(std::string_view name);
std::string gate_name(std::string_view id);
bool is_gate_id(std::string_view id);

/// A gate's settings, together with what it inherits from the gates that it needs.
struct Gate : CheckPolicy {
  GateSettings settings;
  /// Every gate that must run first, directly or not.
  Strings needs;
  /// "gpu" and the names of programs. This list and `links` include those of `needs`.
  Strings requirements;
  Strings links;
  /// The words that are put before the command, such as srun.
  Strings launcher;
  /// The launcher through which its GPU is found. If only a needed gate requires a GPU, it is that gate's.
  Strings gpu_launcher;
  /// The tools of compute-sanitizer that the command runs under, one after the other.
  Strings sanitizers;
  /// Whether it passes only if a test ran.
  bool runs_tests = false;

  /// Does not resolve `needs`.
  static Gate of(GateSettings settings);

  std::string id() const { return gate_id(name); }
  bool is_linter() const { return !settings.findings.empty(); }
  bool takes_sources() const { return is_linter() || settings.sources.is_set; }
  bool is_benchmark() const { return settings.benchmark.has_value(); }
  /// Whether it is a benchmark whose reference is the same command on the base.
  bool measures_base() const {
    return is_benchmark() && settings.benchmark->reference.empty() &&
           settings.benchmark->reference_name.empty();
  }
  bool requires_gpu() const { return includes(requirements, "gpu"); }
  bool skips_if_missing() const { return settings.if_missing == IfMissing::skip; }
};

/// Parses the map `gates`, and puts each gate after those that it needs. Throws UsageError.
std::vector<Gate> gates_in_order(const Node& gates);

}  // namespace gatehouse
