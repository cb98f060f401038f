#pragma once

// What gates have built in a snapshot, and whether the next commit may build on it.

#include <set>
#include <span>

#include "base/open_counter.hpp"
#include "gates/machine.hpp"
#include "policy/gate.hpp"

namespace gatehouse {

/// A gate's result may rest on what was built from another commit, so its work must start again, clean.
struct StaleOutputs : std::exception {};

/// A run starts with no output in the snapshot, as in a fresh clone. Each gate gets its own back just before
/// it runs, and only after edits that a build can be expected to notice.
class BuildOutputs {
 public:
  /// `folder` is the snapshot. The caller holds the lock of the workspace around it.
  explicit BuildOutputs(fs::path folder);

  /// Moves the last run's output out of the snapshot, before that is updated.
  void set_aside() const;
  void drop_all() const;

  /// Decides which of the gates that are about to run on `commit` start clean.
  void plan(const git::Repository& repository, const git::Oid& commit, std::span<const Gate> gates,
            const Machine& machine, bool starts_clean);

  /// Calls `run`, which runs one of those gates, writes `log` and says whether it passed. `links` are no
  /// output. Throws StaleOutputs if the gate has overlooked an edit.
  void track(const Gate& gate, const git::Tree& tree, const std::vector<fs::path>& links, const fs::path& log,
             const std::function<bool()>& run);

  /// Whether no gate has been given old output so far.
  bool is_clean() const { return is_clean_; }

 private:
  struct Record {
    Digest environment_key;
    git::Oid commit;
    /// From the snapshot's root.
    Strings outputs{};
    /// An edit has changed what a file includes, and no run has passed since.
    bool may_have_more_readers = false;
    /// How often a complete run opens each tracked file.
    OpenCounter::Counts opens{};
    /// For each edited file, the opens that have not been seen since the edit.
    OpenCounter::Counts awaited{};

    static auto members(auto& self) {
      return std::tie(self.environment_key, self.commit, self.outputs, self.may_have_more_readers, self.opens,
                      self.awaited);
    }
    std::string stored() const;
    static std::optional<Record> from_file(const fs::path& file);
  };

  struct Planned {
    Record record;
    /// It and the gates that `needs` connects it with, which build in each other's folders.
    Strings group;
    bool is_incremental = false;
    bool has_run = false;
  };

  fs::path store_of(const std::string& gate) const;
  Strings paths_beside_snapshot() const;
  bool continues(const git::Repository& repository, const Gate& gate, Record old, Record& next);
  void put_back(const std::string& gate);
  bool has_overlooked_edits(Planned& gate, const OpenCounter::Counts& opens, const fs::path& log,
                            bool has_passed);
  void claim_outputs(const std::string& gate, const std::vector<fs::path>& links);

  fs::path folder_;
  fs::path stores_;
  std::map<std::string, Planned> planned_;
  std::set<std::string> edited_;
  bool was_an_edit_read_ = false;
  bool is_clean_ = true;
};

}  // namespace gatehouse
