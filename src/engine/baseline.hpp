#pragma once

#include "model/change.hpp"
#include "model/result.hpp"
#include "policy/policy.hpp"

namespace gatehouse {

constexpr std::string_view baseline_file_name = ".gatehouse.baseline";

/// The findings that a project has accepted. Each entry accepts one finding.
class Baseline {
 public:
  struct Entry {
    std::string path;
    std::string code;
    std::string fingerprint;
    /// For whoever reviews the file. In matching it counts only for a finding at line 1.
    std::string comment;

    auto operator<=>(const Entry&) const = default;
  };
  using Entries = std::vector<Entry>;

  Baseline() = default;
  explicit Baseline(Entries entries);
  /// These throw UsageError for a damaged file. One that is not there accepts nothing.
  static Baseline parse(std::string_view text);
  static Baseline in_folder(const fs::path& root);
  static Baseline in_commit(const git::Repository& repository, const git::Oid& commit);
  /// The baseline that applies under a policy.
  static Baseline under(const Policy& policy, const git::Repository& repository);

  /// Whether it is a problem in a file. No other finding can be accepted.
  static bool may_accept(const Finding& finding);
  static Entry entry_for(const Finding& finding);

  const Entries& entries() const { return entries_; }
  std::string text() const;
  /// For each finding, the entry that accepts it, or null. One whose file is not in `tree` has been renamed,
  /// and fits any path.
  std::vector<const Entry*> match(const std::vector<Finding>& findings, const git::Tree& tree) const;
  /// The entries that `earlier` has no counterpart of. `tree` is the one that these belong to.
  Entries added_since(const Baseline& earlier, const git::Tree& tree) const;

 private:
  std::vector<const Entry*> match_entries(const Entries& wanted, const git::Tree& tree) const;

  Entries entries_;
};

/// Takes the accepted findings out of a result that is not settled yet, and counts them in its `data`.
void apply_baseline(Result& result, const Change& change, const Policy& policy);

}  // namespace gatehouse
