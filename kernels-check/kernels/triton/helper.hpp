#pragma once

// The Python scripts in the folder `helper`, which the program holds as text.

#include "base/json.hpp"
#include "kernels/architecture.hpp"
#include "kernels/project/python.hpp"

namespace gatehouse::kernels::triton {

/// Writes the scripts, their request.json and the empty folder `out` for their results.
void write_helper(const fs::path& folder, const JsonObject& request);
/// For a cache key.
Digest helper_digest();
/// The part of a request that describes the GPU which the scripts pretend to have.
JsonObject describe_gpu(const Architecture& architecture);

}  // namespace gatehouse::kernels::triton
