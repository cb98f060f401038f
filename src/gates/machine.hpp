#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/hash.hpp"
#include "exec/tool.hpp"
#include "model/result.hpp"
#include "policy/gate.hpp"

namespace gatehouse {

/// What this machine offers to a gate.
class Machine {
 public:
  explicit Machine(const Context& context) : context_(context) {}

  /// A line for each NVIDIA GPU that a gate's launcher, or else this machine, has, with model and driver.
  /// Empty if none can be used.
  const std::string& gpus(const Gate& gate = {}) const;

  /// The environment of a gate that runs for the checkout at `root`.
  static Environment environment(const Gate& gate, const fs::path& root);
  /// The first of the gate's `requires` and `link` that is not here, with the remedy.
  std::optional<Finding> missing(const Gate& gate, const fs::path& root) const;
  /// Changes with all that the gate depends on besides the commit: its command, variables, programs and
  /// linked paths, the installed packages and, where that matters, the hardware.
  Digest environment_key(const Gate& gate, const fs::path& root) const;

 private:
  const Context& context_;
  /// By launcher.
  mutable std::map<Strings, std::string> gpus_;
  /// By path. Walking a virtual environment takes a while.
  mutable std::map<fs::path, std::string> linked_;
};

/// Changes when a package of the system, of conda or of Python is installed, removed or upgraded.
Digest installed_packages(const Environment& environment);

/// Each once, from what Machine::gpus gives.
Strings gpu_models(std::string_view gpus);
/// Those models and, unless a launcher may have taken the gate elsewhere, this machine's processor.
std::string hardware_of(const Gate& gate, std::string_view gpus);

}  // namespace gatehouse
