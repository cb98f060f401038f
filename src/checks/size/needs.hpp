#pragma once

#include "checks/size/cut.hpp"
#include "checks/size/measure.hpp"

namespace gatehouse::size {

/// What the changed files need of each other, by their positions in the measurement.
std::vector<Need> find_needs(const git::Repository& repository, const Measurement& measurement);

}  // namespace gatehouse::size
