#pragma once

#include "kernels/analysis/matching.hpp"

namespace gatehouse::kernels {

struct Place {
  std::string path;
  size_t line = 0;
};

/// Finds kernels in the text of the sources.
class Definitions {
 public:
  /// The source itself, with no line, for a kernel that a macro or another project defines.
  Place of(const CompileTask& task, const KernelName& name);

  /// Looks for each new kernel in the bases' sources that the change has not made it build: the kernel may
  /// come from a deleted file, or from a header that a new source includes. This can take more compiles.
  void find_elsewhere(const std::vector<Comparison*>& new_kernels, BaseRevisions& bases,
                      Scheduler& scheduler);

 private:
  /// A source of a base that may have had a kernel.
  struct Lead {
    CompileTask* task = nullptr;
    /// The kernel has left the file that defined it, perhaps for another namespace.
    bool has_moved = false;
  };

  void load(const SourceTree& tree, const Strings& paths);
  std::string_view text_of(const SourceTree& tree, const std::string& path) const;
  Paths files_left(const KernelName& name, const SourceTree& head, const BaseRevision& baseline);
  std::vector<Lead> leads(const Comparison& comparison, BaseRevision& baseline, Scheduler& scheduler);

  std::map<git::Oid, std::string> texts_;
};

}  // namespace gatehouse::kernels
