#pragma once

#include "kernels/project/include_graph.hpp"
#include "kernels/project/project.hpp"

namespace gatehouse::kernels {

/// What one compile read, by the compiler's own account.
struct Inputs {
  Strings files;
  /// Paths whose mere presence was asked about.
  Strings probed{};
};

/// The head or a base: its files, its units and its checkout. Not thread-safe.
class ProjectRevision {
 public:
  /// With no `commit`, the index.
  ProjectRevision(const Session& session, size_t slot, const std::optional<git::Oid>& commit,
                  const Lazy<git::Tree>& tree, Node settings);
  ProjectRevision(const ProjectRevision&) = delete;
  ProjectRevision& operator=(const ProjectRevision&) = delete;

  const std::optional<git::Oid>& commit() const { return commit_; }
  const Node& settings() const { return settings_; }
  const SourceTree& tree() const { return tree_; }
  const Project& project() const { return *project_; }
  const IncludeGraph& graph() const { return *graph_; }
  /// With all that `unit` needs on disk.
  Checkout& checkout_for(const Unit& unit);

  /// Equal for equal content, in any revision and on any machine. Empty if there is no such file.
  const std::string& identity(const std::string& path) const;
  /// If not, one of them could change unseen.
  bool can_identify(const Inputs& inputs) const;
  /// Changes if an input changes, or if another file would now be found in its place.
  Digest fingerprint(const Unit& unit, const Inputs& inputs) const;
  /// The inputs that are tracked here, in the compiler's order.
  Strings tracked(const Inputs& inputs) const;

 private:
  std::string find_identity(const std::string& path) const;
  Paths rivals(const Unit& unit, const Inputs& inputs) const;

  std::optional<git::Oid> commit_;
  Node settings_;
  SourceTree tree_;
  Checkout checkout_;
  Lazy<Project> project_;
  Lazy<IncludeGraph> graph_;
  /// For a source that asks whether a header exists, with a macro for its name.
  Lazy<Digest> header_names_;
  bool is_materialised_ = false;
  mutable std::unordered_map<std::string, std::string> identities_;
};

}  // namespace gatehouse::kernels
