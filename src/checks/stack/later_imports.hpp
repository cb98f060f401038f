#pragma once

#include "checks/size/measure.hpp"
#include "checks/stack/stack.hpp"

namespace gatehouse::stack {

struct MeasuredSlice {
  Slice* slice;
  size::Measurement measurement;
};

/// Reports each new include or import of a file that only a later slice adds. `slices` are bottom first.
void check_later_imports(const git::Repository& repository, const std::vector<MeasuredSlice>& slices,
                         const PathFilter& filter);

}  // namespace gatehouse::stack
