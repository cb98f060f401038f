#pragma once

#include <cstddef>
#include <functional>

namespace gatehouse {

size_t core_count();

/// Calls `work` for 0 to count - 1 across the cores. The first exception ends the work and is rethrown.
void parallel_for(size_t count, const std::function<void(size_t)>& work);

}  // namespace gatehouse
