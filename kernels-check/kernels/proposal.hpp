#pragma once

#include "git/tree.hpp"

namespace gatehouse::kernels {

bool has_cuda_source(const git::Tree& tree);

/// Settings of the `kernels` rule that suit a tree, as lines of YAML. Empty if it has no CUDA source. The
/// folders that `bases` need are added to `include`, because the change may have moved or deleted headers.
Strings propose_settings(const git::Repository& repository, const git::Tree& tree,
                         const git::Oids& bases = {});

}  // namespace gatehouse::kernels
