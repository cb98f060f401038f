#pragma once

#include <map>

#include "base/glob.hpp"

namespace gatehouse {

/// The lists of rules/gates.yaml, which explains them.
struct GateData {
  Globs build_files;
  Globs session_variables;
  /// By linter.
  std::map<std::string, Strings> linter_configs;
  Strings shared_configs;
  /// By program.
  std::map<std::string, Strings> implied_scripts;
};

const GateData& gate_data();

}  // namespace gatehouse
