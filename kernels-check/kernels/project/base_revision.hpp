#pragma once

#include "kernels/project/revision.hpp"

namespace gatehouse::kernels {

/// Why a unit's object may differ from the base's, from the weakest reason up.
enum class Suspicion {
  none,
  /// Only a macro, or a header from outside the repository, could lead it to a changed file.
  remote,
  /// Its #include lines lead to a changed file, if their conditions hold.
  included,
  certain,
};

/// A base, and how the head differs from it.
class BaseRevision {
 public:
  BaseRevision(const Session& session, size_t slot, const git::Oid& commit, ProjectRevision& head);

  ProjectRevision& revision() { return revision_; }
  const ProjectRevision& revision() const { return revision_; }
  const Paths& changed() const { return changed_; }
  bool has_other_settings() const {
    return head_.settings().fingerprint() != revision_.settings().fingerprint();
  }
  /// False only if no unit can differ. It asks neither CMake nor nvcc, so whoever edits only docs needs
  /// neither.
  bool may_differ() const;

  /// The base's own unit for the same source, through a rename; null if it built no such source.
  const Unit* counterpart(const Unit& unit) const;
  /// The base's path of one of the head's files, if it has the file.
  std::optional<std::string> earlier_path(const std::string& path) const;
  /// For each of the head's units.
  std::map<const Unit*, Suspicion> suspicions() const;

 private:
  /// On either side.
  bool has_mode(const std::string& path, git::Mode mode) const;
  bool is_link_in_use(const std::string& path, const IncludeGraph& graph) const;
  bool has_edited(const Unit& unit) const;
  /// The files that a build.toml no longer shows to its build.
  Paths newly_hidden() const;
  std::map<std::string, std::string> find_renames() const;

  const Session& session_;
  ProjectRevision& head_;
  Lazy<git::Tree> top_;
  ProjectRevision revision_;
  Paths changed_;
  Lazy<std::map<std::string, std::string>> renames_;
  Lazy<std::multimap<std::string, const Unit*>> units_;
};

}  // namespace gatehouse::kernels
