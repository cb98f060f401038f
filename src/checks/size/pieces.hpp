#pragma once

#include "checks/size/cut.hpp"
#include "checks/size/measure.hpp"

namespace gatehouse::size {

/// The changed files in the same order, each test or page with the source that its path points to.
std::vector<Piece> pieces_of(const Measurement& measurement, const std::vector<Need>& needs);

}  // namespace gatehouse::size
