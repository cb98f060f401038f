#pragma once

// How commits and the index differ, file by file.

#include "git/tree.hpp"

namespace gatehouse::git {

/// A file before and after. One that is added or deleted has the same path on both sides, and is absent on
/// one.
struct FilePair {
  Entry before;
  Entry after;

  bool operator==(const FilePair&) const = default;
  const std::string& path() const { return after.path; }
  bool is_added() const { return before.mode == Mode::absent; }
  bool is_deleted() const { return after.mode == Mode::absent; }
  bool is_renamed() const { return before.path != after.path; }
};

/// How `head` (or the index) differs from `base`, in git's order.
std::vector<FilePair> file_pairs(const Repository& repository, const Oid& base,
                                 const std::optional<Oid>& head);
/// The same from what git prints under these options.
std::vector<FilePair> parse_file_pairs(std::string_view reply);
inline constexpr std::array file_pair_options{"-z", "--raw",  "--no-abbrev",
                                              "-M", "-l5000", "--ignore-submodules=none"};

struct ChangedFile : Entry {
  /// The file's content in each base that has it, through renames.
  Oids previous;
  /// What it was in each base that has it, of whatever mode and under its path there.
  std::vector<Entry> origins{};

  static ChangedFile of(FilePair pair);

  bool is_deleted() const { return mode == Mode::absent; }
  /// Whether a base has this very path.
  bool had_its_path() const { return std::ranges::find(origins, path, &Entry::path) != origins.end(); }
};

/// The files that each of these commits adds or edits: for a merge, those that differ from every parent, and
/// for a root commit, all.
std::vector<std::pair<Oid, ChangedFile>> files_by_commit(const Repository& repository, const Oids& commits);

/// The paths in which `head` (or the index) differs from every base, deleted ones included.
std::vector<ChangedFile> changed_files(const Repository& repository, const Oids& bases,
                                       const std::optional<Oid>& head);

}  // namespace gatehouse::git
