#pragma once

#include "kernels/project/project.hpp"

namespace gatehouse::kernels {

/// The CUDA kernels of the Hugging Face build.toml files that `manifests` match. One of `links` may be a
/// virtual environment that has torch.
Project read_build_tomls(const Globs& manifests, const SourceTree& tree, const Strings& links);

}  // namespace gatehouse::kernels
