#pragma once

#include "engine/change.hpp"
#include "engine/machine.hpp"
#include "git/difference.hpp"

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
  Lazy<std::vector<git::ChangedFile>> changed_since_base_;
  std::map<std::string, Digest> keys_;
};

}  // namespace gatehouse
