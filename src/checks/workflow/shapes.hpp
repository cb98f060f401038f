#pragma once

// The shapes that a task declares, and that its benchmarks then have to measure.

#include "base/text.hpp"

namespace gatehouse::workflow {

/// The items of the list, or the rows of the table, under a heading with the word "shapes".
Strings declared_shapes(std::string_view markdown);

/// Whether the benchmark's shape `measured` is the `declared` one. It may have more parts. "512x64" and
/// "N=64 M=512" both declare "BM_gemm/M:512/N:64".
bool is_same_shape(std::string_view declared, std::string_view measured);

}  // namespace gatehouse::workflow
