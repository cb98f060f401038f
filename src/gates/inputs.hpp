#pragma once

#include <set>

#include "engine/rule.hpp"
#include "gates/machine.hpp"

namespace gatehouse {

/// The files that a gate depends on: its `paths`, and those that its command names, such as a script.
class GateFiles {
 public:
  explicit GateFiles(const Gate& gate);

  bool contains(const git::Entry& entry) const;
  /// Whether the command names this file. `make` counts as naming the Makefile.
  bool names(const std::string& path) const;

 private:
  const PathFilter& filter_;
  std::set<std::string> named_;
  /// The ends of the paths that start with a variable, such as "/test.sh".
  Strings suffixes_;
};

/// What the results of gates depend on, including the inputs of the gates that they need.
class GateInputs {
 public:
  GateInputs(const Change& change, const Policy& policy, const Machine& machine)
      : change_(change), policy_(policy), machine_(machine) {}

  /// Whether the change touches the gate's files. Also true if that cannot be ruled out.
  bool have_changed(const Gate& gate) const;
  /// The gate's `sources` that have changed, or all of them if another of its inputs has.
  Strings sources(const Gate& gate) const;
  /// The cache key of a pass.
  const Digest& key(const Gate& gate);

 private:
  const Change& change_;
  const Policy& policy_;
  const Machine& machine_;
  Lazy<git::Oids> base_{[this] { return bases_for(change_, BaseFor::gate_inputs); }};
  Lazy<std::vector<git::ChangedFile>> changed_since_base_{
      [this] { return changed_files(*change_.repository, *base_, change_.head); }};
  std::map<std::string, Digest> keys_;
};

}  // namespace gatehouse
