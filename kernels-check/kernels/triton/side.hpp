#pragma once

#include <list>

#include "kernels/project/base_revision.hpp"
#include "kernels/triton/functions.hpp"
#include "kernels/triton/launches.hpp"

namespace gatehouse::kernels::triton {

/// The Python code and the launches of the head, or of a base.
class Side {
 public:
  /// A base takes the files that it shares with `head` from there.
  Side(const SourceTree& tree, const KernelsSettings& settings, const SourceTree& head);
  Side(const Side&) = delete;
  Side& operator=(const Side&) = delete;

  const Sources& files() const { return files_; }
  const Launches& launches() const { return launches_; }
  std::vector<const Launch*> launches_of(const python::Definition& kernel) const;
  /// Why the file of launches cannot be read.
  const std::optional<LaunchError>& launch_error() const { return launch_error_; }
  const std::vector<GpuFunction>& functions_in(const std::string& path) const {
    return files_.functions_in(path);
  }
  bool defines(const python::Definition& definition) const;

  /// All that compiling these needs. The result lives as long as this object.
  const python::Excerpt& excerpt_of(const std::vector<python::Definition>& definitions) const;
  /// The GPU code and the constants that a function uses, and of ordinary functions only those in its own
  /// file. Code that is not compiled is judged by this, or an edit to a logging module would block it.
  const python::Excerpt& gpu_code_of(const python::Definition& function) const;

 private:
  Sources files_;
  Launches launches_;
  std::optional<LaunchError> launch_error_;
  mutable std::map<python::Definition, python::Excerpt> gpu_code_;
  mutable std::list<python::Excerpt> excerpts_;
};

struct Sides {
  Sides(const SourceTree& tree, const BaseRevisions& revisions, const KernelsSettings& settings);

  Side head;
  /// None for the whole tree.
  std::list<Side> bases;
  /// The paths that differ from every base.
  Paths changed;
};

/// The files in which the settings look for GPU code.
PathFilter python_filter(const KernelsSettings& settings);
/// The Python files of a tree that have GPU functions.
Strings files_with_gpu_functions(const Side& side, const PathFilter& filter);

}  // namespace gatehouse::kernels::triton
