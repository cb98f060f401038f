#pragma once

#include "engine/rule.hpp"
#include "gates/machine.hpp"
#include "git/diff.hpp"
#include "model/change.hpp"
#include "policy/gate.hpp"

namespace gatehouse {

/// What the gates' results depend on, their needs included.
class GateInputs {
 public:
  GateInputs(const Change& change, const Policy& policy, const Machine& machine);

  /// Whether the change touches the gate's files. True where that cannot be ruled out.
  bool have_changed(const Gate& gate) const;
  /// Those of a linter's `sources` that have changed; all of them if any other of its inputs has.
  Strings sources(const Gate& gate) const;
  /// The name under which a pass is remembered.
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
