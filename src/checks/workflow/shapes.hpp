#pragma once

// The shapes that a task declares, and that its benchmarks then have to measure.

#include "base/text.hpp"

namespace gatehouse::workflow {

struct DeclaredShapes {
  Strings shapes{};
  /// The first item that cannot be read as one shape of its own, if there is any.
  std::string unclear{};
};

/// The items of the lists, and the rows of the tables, under a heading with the word "shapes".
DeclaredShapes declared_shapes(std::string_view markdown);

/// Whether the benchmark's shape `measured` is the `declared` one. It may have more parts. "512x64" and
/// "N=64 M=512" both declare "BM_gemm/M:512/N:64".
bool is_same_shape(std::string_view declared, std::string_view measured);

/// The declared shapes that are left when each has been given a measured one of its own.
Strings unmeasured_shapes(const Strings& declared, const Strings& measured);

}  // namespace gatehouse::workflow
