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

/// The same repository, set up for comparing commits.
Repository for_comparing_commits(const Repository& repository);
/// Gives `consume` what `git diff-tree -r` prints for two commits or trees, in pieces of any size,
/// until it returns false.
void diff_trees(const Repository& repository, const Strings& options, const Oid& base, const Oid& head,
                const std::function<bool(std::string_view)>& consume);

/// How `head` (or the index) differs from `base`, in git's order.
std::vector<FilePair> file_pairs(const Repository& repository, const Oid& base,
                                 const std::optional<Oid>& head);
/// Parses what git prints when it is given raw_diff_options().
std::vector<FilePair> parse_file_pairs(std::string_view reply);
Strings raw_diff_options();

struct ChangedFile : Entry {
  /// The file's blob in each base that has it, following renames.
  Oids previous;
  /// Its entry in each base that has it, with the mode and the path that it had there.
  std::vector<Entry> origins{};
  /// For an executable file without an extension, the program that its "#!" line names.
  std::string interpreter{};

  static ChangedFile of(FilePair pair);
  static auto members(auto& self) {
    return std::tuple_cat(Entry::members(self), std::tie(self.previous, self.origins, self.interpreter));
  }

  bool is_deleted() const { return mode == Mode::absent; }
  /// Whether a base has the file under the same path.
  bool existed_at_same_path() const {
    return std::ranges::find(origins, path, &Entry::path) != origins.end();
  }
};
using ChangedFiles = std::vector<ChangedFile>;

/// The files that each of these commits adds or edits: for a merge, those that differ from every parent, and
/// for a root commit, all.
std::vector<std::pair<Oid, ChangedFile>> files_by_commit(const Repository& repository, const Oids& commits);

/// The paths in which `head` (or the index) differs from every base, deleted ones included.
ChangedFiles changed_files(const Repository& repository, const Oids& bases, const std::optional<Oid>& head);

}  // namespace gatehouse::git
