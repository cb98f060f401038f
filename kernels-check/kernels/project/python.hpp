#pragma once

// The Python environment that has the project's torch or Triton, and the headers of its packages.

#include "kernels/project/checkout.hpp"
#include "kernels/project/include_graph.hpp"

namespace gatehouse::kernels {

struct Python {
  /// Takes the first of these that has torch, or else tvm-ffi: a pin under `tools`, a linked environment, the
  /// active virtual or conda environment, python3 on PATH, and the checkout's .venv or venv.
  static Python find(const Session& session, const KernelsSettings& settings);
  /// The first of the same that has Triton.
  static Python with_triton(const Session& session, const KernelsSettings& settings);
  static Python on_path(const Session& session);

  /// Each of these is empty if the package is not installed.
  Strings torch_flags() const;
  Strings tvm_ffi_flags() const;
  /// What a source needs in addition to the folders that torch's own build names.
  Strings extra_torch_flags() const;
  /// The standard that torch's headers need, unless `flags` choose one.
  Strings standard_for(const Strings& flags) const;

  /// Nothing if there is no Python at all.
  std::optional<Tool> program{};
  std::string headers{};
  /// The folders of the packages.
  std::string torch{};
  std::string tvm_ffi{};
  std::string triton{};
  std::string triton_version{};
};

constexpr const char* install_torch_hint =
    "activate an environment that has torch, add one to the rule's `link`, or pin torch under `tools`";

/// Gives the units that include the headers of torch or tvm-ffi the flags to find them.
void add_package_flags(std::vector<Unit>& units, const SourceTree& tree, const Lazy<Python>& python);

}  // namespace gatehouse::kernels
