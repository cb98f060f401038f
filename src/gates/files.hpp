#pragma once

#include <set>

#include "git/tree.hpp"
#include "policy/gate.hpp"

namespace gatehouse {

/// The files that a gate depends on: its `paths`, and those that its command names, such as a script.
class GateFiles {
 public:
  explicit GateFiles(const Gate& gate);

  bool holds(const git::Entry& entry) const;
  /// Whether the command names it. `make` names the Makefile.
  bool names(const std::string& path) const;

 private:
  const PathFilter& filter_;
  std::set<std::string> named_;
  /// Of the paths that start with a variable, such as "/test.sh".
  Strings endings_;
};

}  // namespace gatehouse
