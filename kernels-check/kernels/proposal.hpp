#pragma once

#include "git/tree.hpp"

namespace gatehouse::kernels {

bool has_cuda_source(const git::Tree& tree);

/// The settings of the `kernels` rule that suit a repository, as lines of YAML. Empty if it has no CUDA
/// source.
Strings propose_settings(const git::Repository& repository, const git::Tree& top);

}  // namespace gatehouse::kernels
