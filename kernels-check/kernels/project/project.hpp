#pragma once

#include "kernels/project/source_tree.hpp"
#include "kernels/project/unit.hpp"
#include "model/finding.hpp"
#include "settings/kernels.hpp"

namespace gatehouse::kernels {

/// The CUDA sources of one commit, and how they are compiled.
struct Project {
  /// Which sources the errors keep from being compiled.
  enum class ErrorScope { none, folder, project };

  std::vector<Unit> units;
  /// A hash of each source and header that configuring wrote, by path.
  std::map<std::string, std::string> generated{};
  /// The errors in the build files. Whether they count against the change depends on the base.
  std::vector<Finding> errors{};
  ErrorScope error_scope = ErrorScope::none;

  static auto members(auto& self) {
    return std::tie(self.units, self.generated, self.errors, self.error_scope);
  }
};

class ProjectRevision;

/// Reads the build system that the settings name, and applies their `paths`, `include` and `flags`.
Project read_project(ProjectRevision& revision);

// One function for each build system, each in a file of its own.
Project read_cmake_project(ProjectRevision& revision, bool may_reuse);
Project read_setup_py(ProjectRevision& revision, bool may_reuse);
Project read_jit_sources(const ProjectRevision& revision);
Project read_compile_commands(const ProjectRevision& revision);
Project read_build_tomls(const ProjectRevision& revision);

/// Configures again, unless the checkout already has the files that it generated. Throws Blocked.
void restore_generated_files(ProjectRevision& revision);

/// A unit without flags for each .cu file that the settings select.
std::vector<Unit> cuda_sources(const KernelsSettings& settings, const SourceTree& tree);

/// The setup.py files, and the files that they import or name, found without running them.
Paths named_setup_inputs(const KernelsSettings::SetupPy& settings, const SourceTree& tree);

/// Adds a unit for each header in `instantiate`, and for those with device code that no source includes.
void add_header_units(const ProjectRevision& revision, Project& project);
/// The .cu files and the headers with device code among `paths`, as far as the settings select them.
Strings gpu_code_among(const Strings& paths, const KernelsSettings& settings, const SourceTree& tree);
/// `paths` often names only .cu files. Another file is selected if a .cu file in its place would be.
std::string path_as_source(std::string_view path);

/// For paths that are relative to `folder` of the repository. A path that leaves the repository is taken
/// relative to the user's checkout.
PathReader paths_from(const SourceTree& tree, const std::string& folder);

}  // namespace gatehouse::kernels
