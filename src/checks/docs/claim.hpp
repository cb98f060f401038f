#pragma once

#include "model/result.hpp"

namespace gatehouse::docs {

/// Where an entry of `symbols` or `values` does not hold in a tree.
std::vector<Finding> test_claim(const Node& claim, const git::Repository& repository, const git::Tree& tree);

}  // namespace gatehouse::docs
