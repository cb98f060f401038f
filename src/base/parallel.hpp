#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace gatehouse {

/// The cores that this process may use.
size_t core_count();
/// The model, such as "AMD EPYC 7B13", or else the architecture.
std::string processor_name();

/// Calls `work` for 0 to count - 1, `limit` at a time. The first exception ends the work and is rethrown.
void parallel_for(size_t count, const std::function<void(size_t)>& work, size_t limit = core_count());

}  // namespace gatehouse
