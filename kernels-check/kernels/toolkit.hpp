#pragma once

#include "exec/tool.hpp"
#include "kernels/architecture.hpp"
#include "model/finding.hpp"

namespace gatehouse::kernels {

/// This machine lacks something that the rule needs. The setting `if-missing` decides whether that blocks.
struct MissingPrerequisite : std::runtime_error {
  MissingPrerequisite(std::string code, const std::string& cause, std::string remedy)
      : std::runtime_error(concat(cause, "; ", remedy)),
        finding(blocker(std::move(code), cause, std::move(remedy))) {}

  Finding finding;
};

/// The CUDA compiler. Its version and architectures are cached, so that a repeated run does not start it.
class Toolkit {
 public:
  /// Uses a pinned nvcc, or else $CUDACXX, or else nvcc on PATH. Throws MissingPrerequisite.
  explicit Toolkit(const Context& context);

  const Tool& nvcc() const { return nvcc_; }
  /// The folder above its programs, as in CUDA_HOME.
  fs::path home() const;
  /// For example "13.0.88".
  const std::string& version() const { return version_; }
  const Architectures& architectures() const { return architectures_; }
  bool supports(const Architecture& architecture) const;
  Finding unsupported_error(const Architecture& architecture) const;
  /// Changes with the versions of nvcc and the host compiler, and with the variables that affect them. It is
  /// the same on every machine that has the same versions. `host_compiler` is the value of -ccbin, if any.
  std::string identity(std::string host_compiler = {}) const;

 private:
  std::string query(const Tool& compiler, const std::string& option) const;

  const Context& context_;
  Tool nvcc_;
  std::string banner_;
  std::string version_;
  Architectures architectures_;
  mutable std::map<std::string, std::string> identities_;
};

/// Compares dotted versions by their numbers, so that "12.10" is later than "12.9".
bool is_version_at_least(std::string_view version, std::string_view minimum);

}  // namespace gatehouse::kernels
