#pragma once

#include "kernels/project/checkout.hpp"
#include "kernels/project/source_tree.hpp"
#include "kernels/project/unit.hpp"

namespace gatehouse::kernels {

/// A hash of each source and header that configuring wrote, by path.
using Generated = std::map<std::string, std::string>;

/// The CUDA sources of one commit, and how they are compiled.
struct Project {
  std::vector<Unit> units;
  Generated generated{};
  /// What is wrong with the build files, each with its path. Whose fault it is, the base decides.
  std::vector<Finding> faults{};
};

/// Reads whichever description the rule's settings name, and applies their paths, include and flags.
Project find_project(const Node& settings, const SourceTree& tree, Checkout& checkout);

/// A unit, without flags, for each .cu file that the settings select.
std::vector<Unit> cuda_sources(const Node& settings, const SourceTree& tree);

/// For paths that are written from `folder` of the repository. One that leaves it is taken from the user's
/// checkout.
PathReader tree_paths(const SourceTree& tree, const std::string& folder);

}  // namespace gatehouse::kernels
