#pragma once

#include <list>

#include "kernels/compile/scheduler.hpp"
#include "kernels/project/base_revision.hpp"

namespace gatehouse::kernels {

using BaseRevisions = std::list<BaseRevision>;

/// A source and an architecture that the change affects.
struct CompilePair {
  CompileTask* head = nullptr;
  /// The same in each base that has the source.
  CompileTasks bases;
  /// No base built this source for this architecture, so a failure is the change's even if the code is old.
  bool is_new = true;
  /// The preprocessor failed, and nothing says that the change reaches this source.
  bool is_doubtful = false;
};

struct Plan {
  /// The sources that were edited come first.
  std::vector<CompilePair> pairs;
  /// What is left out, and why.
  std::vector<Finding> remarks;
};

/// This shard's part of what differs from every base. With no bases, that is everything.
Plan make_plan(ProjectRevision& head, BaseRevisions& bases, Scheduler& scheduler, const Session& session);

}  // namespace gatehouse::kernels
