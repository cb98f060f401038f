#pragma once

#include "kernels/compile/ptxas.hpp"
#include "kernels/project/revision.hpp"

namespace gatehouse::kernels {

/// What came of one compile.
struct Build {
  bool succeeded = false;
  /// With the repository's own paths.
  std::string output;
  PtxEntries entries{};
  /// Nothing if the compiler did not get through the headers.
  std::optional<Inputs> inputs{};
  /// Why this is no verdict on the code.
  std::optional<Finding> obstacle{};
  Resources resources{};
};

/// One unit of one revision, for one architecture.
struct CompileTask {
  ProjectRevision& revision;
  Unit unit;
  Architecture architecture;
  std::optional<Build> build{};
  bool was_reused = false;

  bool has_succeeded() const { return build && build->succeeded; }
};

}  // namespace gatehouse::kernels
