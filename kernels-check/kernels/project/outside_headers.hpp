#pragma once

#include "kernels/project/base_revision.hpp"

namespace gatehouse::kernels {

/// A header from outside the repository can include any file below a search folder, which the include graph
/// does not show. This finds the units for which that could be one of the changed files.
class OutsideHeaders {
 public:
  OutsideHeaders(const ProjectRevision& head, const BaseRevision& base);

  bool may_include_change(const Unit& unit);

 private:
  /// Whether a file below this folder of the machine has the name of one of `own_`.
  bool names_own_header(const fs::path& folder);

  const SourceTree& tree_;
  /// The edited headers that the repository includes itself. A library seldom knows them.
  Paths own_;
  /// The folders from which those, and the other changed headers, could be included.
  Paths own_folders_;
  Paths other_folders_;
  std::map<fs::path, bool> searched_;
};

}  // namespace gatehouse::kernels
