#pragma once

#include "exec/tool.hpp"
#include "model/result.hpp"
#include "policy/gate.hpp"

namespace gatehouse {

/// The programs and hardware that this machine has for gates. `root` is the user's checkout.
class Machine {
 public:
  explicit Machine(const Context& context) : context_(context) {}

  const Context& context() const { return context_; }

  /// A line with model and driver for each NVIDIA GPU that the gate can use, through its launcher if it has
  /// one.
  const std::string& gpus(const Gate& gate = {}) const;
  /// Each model once.
  Strings gpu_models(const Gate& gate) const;
  /// Those models and, unless a launcher may run the gate elsewhere, this machine's processor.
  std::string hardware(const Gate& gate) const;

  /// Returns a blocker for the first of the gate's `requires` and `link` that is missing.
  std::optional<Finding> missing(const Gate& gate, const fs::path& root) const;
  /// Changes with everything that the gate depends on besides the commit: its command, variables, programs
  /// and linked paths, the installed packages and, where that matters, the hardware.
  Digest environment_key(const Gate& gate, const fs::path& root) const;

 private:
  const Context& context_;
  /// By launcher.
  mutable std::map<Strings, std::string> gpus_;
  /// The identity of each linked path. Walking a virtual environment takes a while.
  mutable std::map<fs::path, std::string> linked_;
};

/// The variables that a gate gets. Throws Blocked if a pinned tool cannot be installed.
Environment gate_environment(const Context& context, const Gate& gate, const fs::path& root);

/// Changes when a system, conda or Python package is installed, removed or upgraded.
Digest installed_packages(const Environment& environment);

}  // namespace gatehouse
