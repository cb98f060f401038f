#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "git/repository.hpp"

namespace gatehouse::git {

enum class Mode { absent = 0, file = 0100644, executable = 0100755, symlink = 0120000, submodule = 0160000 };

/// As git writes it: "100644".
std::string octal(Mode mode);

struct Entry {
  std::string path;
  Mode mode = Mode::absent;
  Oid oid;

  bool is_file() const { return mode == Mode::file || mode == Mode::executable; }
  bool operator==(const Entry&) const = default;
};

/// A file that a path of a tree leads to.
struct FoundFile : Entry {
  /// Set if the file is no object of this repository.
  std::optional<std::string> foreign_content{};

  std::string read(const Repository& repository) const {
    return foreign_content ? *foreign_content : repository.read({oid}).front();
  }
};

/// Where a symbolic link may lead.
enum class Links { inside, anywhere };

/// Every path of a commit or of the index, in git's order.
class Tree {
 public:
  Tree() = default;
  /// With no commit, the index that git is about to commit.
  Tree(const Repository& repository, const std::optional<Oid>& commit);

  /// With those of `more` whose paths it lacks.
  Tree with(const std::vector<Entry>& more) const;

  const std::vector<Entry>& entries() const { return entries_; }
  const Entry* find(std::string_view path) const;
  /// Whether `path` is an entry, or a folder that holds one.
  bool has(const std::string& path) const;
  /// The file at `path`, through symbolic links and into submodules. Throws Blocked if it lies in a submodule
  /// that has not been fetched.
  std::optional<FoundFile> find_file(const Repository& repository, const std::string& path,
                                     Links links = Links::anywhere) const;
  /// `path` once the links to files and folders on its way are followed. It may lie outside the tree.
  std::string resolve(const Repository& repository, std::string path) const;

 private:
  std::vector<Entry> entries_;
};

struct TopFile {
  bool is_listed = false;
  /// Nothing unless it is a file of this repository, or a link to one.
  std::optional<std::string> content;
};

/// A file at the root of a commit, through one process.
TopFile read_top_file(const Repository& repository, const Oid& commit, const std::string& name);

/// "a/b/" for "a/b/c", and empty at the root.
inline std::string_view folder_of(std::string_view path) {
  return path.substr(0, path.rfind('/') + 1);
}
inline std::string_view file_name_of(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}
/// `relative` as seen from the folder of `path`, both within a tree.
std::string path_beside(std::string_view path, std::string_view relative);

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

/// What each of these commits does to its parent. Merges are left out.
std::vector<std::pair<Oid, FilePair>> pairs_by_commit(const Repository& repository, const Oids& commits);

/// The paths in which `head` (or the index) differs from every base, deleted ones included.
std::vector<ChangedFile> changed_files(const Repository& repository, const Oids& bases,
                                       const std::optional<Oid>& head);

}  // namespace gatehouse::git
