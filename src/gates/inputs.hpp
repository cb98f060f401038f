#pragma once

#include <set>

#include "engine/rule.hpp"
#include "gates/machine.hpp"

namespace gatehouse {

/// The files that a gate depends on: its `paths`, and those that its command names, such as a script.
class GateFiles {
 public:
  explicit GateFiles(const Gate& gate);

  bool contains(const git::Entry& entry) const;
  /// Whether the command names this file. `make` counts as naming the Makefile.
  bool names(const std::string& path) const;

 private:
  const PathFilter& filter_;
  std::set<std::string> named_;
  /// The ends of the paths that start with a variable, such as "/test.sh".
  Strings suffixes_;
};

/// The commits of trunk, or of the branch that the change goes into, that the change builds on. Unlike the
/// tip of a pushed ref, they hold none of the change's own work.
git::Oids upstream_bases(const Change& change);

/// What the results of gates depend on, including the inputs of the gates that they need.
class GateInputs {
 public:
  GateInputs(const Change& change, const Policy& policy, const Machine& machine);

  /// Whether the change touches the gate's files. Also true if that cannot be ruled out.
  bool have_changed(const Gate& gate) const;
  /// Whether the change adds the gate, or edits its settings or those of a gate that it needs.
  bool has_new_settings(const Gate& gate) const;
  /// The gate's `sources` that have changed, or all of them if its settings or another of its inputs have.
  Strings sources(const Gate& gate) const;
  /// The cache key of a pass.
  const Digest& key(const Gate& gate);

 private:
  /// The files in which the head differs from each of some commits.
  struct Comparison {
    Comparison(const Change& change, git::Oids (*find_bases)(const Change&));

    Lazy<git::Oids> bases;
    Lazy<git::ChangedFiles> files;
  };

  /// A digest of the gate's files, and the paths of the submodules among them.
  std::pair<Digest, Strings> identify_files(const Gate& gate) const;
  bool touches_files_of(const Gate& gate, const Comparison& comparison) const;
  bool edits_policy(const Comparison& comparison) const;
  /// Whether `part_of` gives something for the head's policy that it gives for no base's.
  bool policy_differs_in(const std::function<std::string(const Policy&)>& part_of) const;

  const Change& change_;
  const Policy& policy_;
  const Machine& machine_;
  Comparison since_base_;
  /// For the gates that take sources. What has come with trunk is not in it.
  Comparison own_work_;
  /// The head's policy, followed by those of `own_work_`'s bases. Nothing for one that does not load.
  Lazy<std::vector<std::optional<Policy>>> policies_;
  std::map<std::string, Digest> keys_;
};

}  // namespace gatehouse
