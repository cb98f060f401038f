#pragma once

#include "base/open_counter.hpp"
#include "kernels/project/revision.hpp"

namespace gatehouse::kernels {

/// One run of a build system's own code, CMake or setup.py, to learn the compile commands. The answer is
/// cached by the tracked files that any of its processes opens.
class Configuration {
 public:
  /// `inputs` hashes what is known to matter before the run.
  Configuration(ProjectRevision& revision, const Hasher& inputs);

  std::optional<Project> cached_project() const;

  /// Call this before the build system runs.
  void start();
  /// Adds the generated files to `project`, and drops the units whose sources do not exist yet.
  void finish(Project& project);
  /// `read` are the files that count besides those that were opened.
  void store(const Project& project, Paths read) const;

  /// Whether the checkout still has the files that the cached run has generated.
  static bool has_generated_files(ProjectRevision& revision);

 private:
  Digest project_key(const Strings& files_read) const;

  ProjectRevision& revision_;
  Hasher inputs_;
  std::optional<OpenCounter> counter_;
  Paths opened_;
};

}  // namespace gatehouse::kernels
