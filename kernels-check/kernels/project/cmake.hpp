#pragma once

#include "kernels/project/project.hpp"

namespace gatehouse::kernels {

/// Has CMake say how a commit's sources are compiled. Its answer is remembered by what configuring reads.
class CmakeProject {
 public:
  CmakeProject(const Node& settings, const SourceTree& tree, Checkout& checkout);

  Project find();
  /// Makes sure that what `project` has generated is on disk. Throws Blocked if configuring fails.
  void materialise(const Project& project);

 private:
  Digest key_with(const Strings& files_read) const;
  void put(const Project& project, Paths read);
  Project configure();
  std::vector<Finding> run_cmake(const Strings& arguments);

  const Node& settings_;
  const SourceTree& tree_;
  Checkout& checkout_;
  const Cache& cache_;
  Strings options_;
  Hasher inputs_;
};

}  // namespace gatehouse::kernels
