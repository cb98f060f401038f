#pragma once

#include <list>

#include "kernels/project/revision.hpp"

namespace gatehouse::kernels {

/// How likely it is that the change affects a unit's object file, in rising order.
enum class Impact {
  none,
  /// The unit could reach a changed file only through a macro or a header from outside the repository.
  indirect,
  /// Its #include lines lead to a changed file, if their conditions hold.
  included,
  certain,
};

/// A base, and how the head differs from it.
class BaseRevision : public ProjectRevision {
 public:
  BaseRevision(size_t slot, const Revision& revision, const ProjectRevision& head);

  const Paths& changed() const { return changed_; }
  bool has_other_settings() const { return head_.settings().fingerprint() != settings().fingerprint(); }
  /// False only if no unit can differ. It runs no program, so a change to the docs needs none.
  bool may_differ() const;

  /// The base's unit for the source of the head's `unit`, following a rename. Null if it has none.
  const Unit* counterpart(const Unit& unit) const;
  /// The base's path for one of the head's files. Empty if the file is new.
  std::string old_path(const std::string& path) const;
  /// For each of the head's units.
  std::map<const Unit*, Impact> impacts() const;

 private:
  /// Whether the change edits a file, other than code, that can affect the compile commands.
  bool edits_build() const;
  bool is_link_in_use(const std::string& path, const IncludeGraph& include_graph) const;
  /// The files that a build.toml no longer lists.
  Paths newly_hidden() const;
  std::map<std::string, std::string> find_renames() const;

  const ProjectRevision& head_;
  Paths changed_;
  Lazy<std::map<std::string, std::string>> renames_{[this] { return find_renames(); }};
  mutable std::multimap<std::string, const Unit*> units_by_file_;
};

/// A merge has several bases, and the whole tree has none.
using BaseRevisions = std::list<BaseRevision>;

/// The paths that differ from every base. Empty if there is no base.
Paths changed_in_all(const BaseRevisions& bases);

}  // namespace gatehouse::kernels
