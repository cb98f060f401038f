#pragma once

#include "kernels/project/checkout.hpp"
#include "kernels/project/include_graph.hpp"
#include "kernels/project/project.hpp"
#include "kernels/project/python.hpp"

namespace gatehouse::kernels {

/// What one compile depends on.
struct Inputs {
  /// The files that the compiler reports to have read.
  Strings files;
  /// The paths that __has_include may have tested.
  Strings probed{};

  static auto members(auto& self) { return std::tie(self.files, self.probed); }
};

/// The project at the head or at a base: its files, its units and its checkout. Not thread-safe.
class ProjectRevision {
 public:
  ProjectRevision(const Session& session, size_t slot, const Revision& revision, KernelsSettings settings)
      : session_(session),
        commit_(revision.commit),
        settings_(std::move(settings)),
        tree_(session.repository, *revision.tree),
        checkout_(session, slot, revision, settings_) {}

  const Session& session() const { return session_; }
  /// Nothing for the index.
  const std::optional<git::Oid>& commit() const { return commit_; }
  const KernelsSettings& settings() const { return settings_; }
  const SourceTree& tree() const { return tree_; }
  const Project& project() const { return *project_; }
  const IncludeGraph& graph() const { return *graph_; }
  const Lazy<Python>& python() const { return python_; }
  Checkout& checkout() { return checkout_; }
  /// The same, once the generated files that `unit` needs are on disk.
  Checkout& checkout_for(const Unit& unit);

  /// The units that could include one of `paths`, going by the include graph.
  std::set<const Unit*> units_including(const Paths& paths) const;
  /// Equal for equal content, in any revision and on any machine. Empty if there is no such file.
  const std::string& content_id(const std::string& path) const;
  /// Whether every input has a content_id(). Otherwise one of them could change unnoticed.
  bool can_identify(const Inputs& inputs) const;
  /// Changes if an input changes, or if another file would now be found in its place.
  Digest fingerprint(const Unit& unit, const Inputs& inputs) const;
  /// The inputs that git tracks, in the compiler's order.
  Strings tracked(const Inputs& inputs) const;

 private:
  std::string compute_content_id(const std::string& path) const;
  Paths shadowing_files(const Unit& unit, const Inputs& inputs) const;
  Digest hash_header_names() const;

  const Session& session_;
  std::optional<git::Oid> commit_;
  KernelsSettings settings_;
  SourceTree tree_;
  Checkout checkout_;
  Lazy<Python> python_{[this] { return Python::find(session_, settings_); }};
  Lazy<Project> project_{[this] { return read_project(*this); }};
  Lazy<IncludeGraph> graph_{[this] { return IncludeGraph(tree_, project_->units); }};
  /// A __has_include whose argument is a macro may test for any header.
  Lazy<Digest> header_names_{[this] { return hash_header_names(); }};
  bool has_generated_files_ = false;
  mutable std::unordered_map<std::string, std::string> content_ids_;
};

}  // namespace gatehouse::kernels
