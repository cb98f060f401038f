#pragma once

#include "engine/rule.hpp"
#include "kernels/architecture.hpp"

namespace gatehouse::kernels {

/// This machine lacks something that the check needs. `if-missing` says what follows.
struct MissingPrerequisite : std::runtime_error {
  MissingPrerequisite(std::string code, const std::string& cause, std::string remedy)
      : std::runtime_error(concat(cause, "; ", remedy)),
        finding(blocker(std::move(code), cause, std::move(remedy))) {}

  Finding finding;
};

/// The CUDA compiler. What it says about itself is remembered, so that a repeat run does not start it.
class Toolkit {
 public:
  /// $CUDACXX, else nvcc on PATH. Throws MissingPrerequisite.
  explicit Toolkit(const Context& context);

  const fs::path& nvcc() const { return nvcc_; }
  /// As "13.0.88".
  const std::string& version() const { return version_; }
  bool is_at_least(std::string_view version) const;
  const Architectures& architectures() const { return architectures_; }
  bool supports(const Architecture& architecture) const;
  Finding unsupported_error(const Architecture& unsupported) const;
  /// Changes with the versions of nvcc and of the host compiler that `flags` lead to, and with the variables
  /// that steer them. It is the same on another machine that has the same.
  std::string identity(const Strings& flags) const;

 private:
  std::string ask(const fs::path& program, const std::string& question) const;

  const Context& context_;
  fs::path nvcc_;
  std::string banner_;
  std::string version_;
  Architectures architectures_;
  mutable std::map<std::string, std::string> host_versions_;
};

/// Whether a version such as "12.10" is `least` or later.
bool version_reaches(std::string_view version, std::string_view least);

}  // namespace gatehouse::kernels
