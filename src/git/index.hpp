#pragma once

#include <set>

#include "git/scratch_objects.hpp"
#include "git/tree.hpp"

namespace gatehouse::git {

/// Whether the index is one that git built for `commit -a` or `commit PATH`, and discards if a hook fails.
bool index_is_temporary();

/// An index in a temporary folder. It starts empty.
class ScratchIndex {
 public:
  explicit ScratchIndex(const Repository& repository);

  /// A view of the repository in which this is the index.
  const Repository& repository() const { return repository_; }

  void copy_from(const fs::path& index) const;
  void read_tree(const Oid& commit) const;
  /// Applies the entries in order. Mode::absent removes a path.
  void put(const std::vector<Entry>& entries) const;
  /// As `git add --all` would.
  void add_working_files() const;
  Oid write_tree() const;
  /// Runs git with this index and without hooks.
  std::string run(const Strings& arguments, std::string_view input = {}) const;
  /// No ref points at the commit.
  Oid commit(const Oids& parents) const;

 private:
  TemporaryFolder folder_;
  Repository repository_;
};

/// Work that is not committed yet, as a commit whose objects are in a temporary folder.
class UncommittedChanges {
 public:
  enum class Extent { staged, everything };

  UncommittedChanges(const Repository& repository, Extent extent);

  /// A view of the repository that includes those objects.
  const Repository& repository() const { return objects_.repository(); }
  const Oid& commit() const { return commit_; }
  /// Untracked files that are too large to include.
  const Strings& left_out() const { return left_out_; }

 private:
  ScratchObjects objects_;
  Oid commit_;
  Strings left_out_;
};

/// Writes a blob that no ref or index points at.
Oid store_blob(const Repository& repository, std::string_view content);

/// A commit of the index on top of HEAD. No ref points at it, and the index is not written.
Oid commit_index(const Repository& repository);

enum class Since { index, head };
/// The tracked paths whose working files differ. The index is not refreshed.
Strings edited_paths(const Repository& repository, Since since);

/// Whether anything is staged, edited or untracked.
bool has_uncommitted_work(const Repository& repository);

/// A file of the checkout at `root`. If a sparse checkout leaves it out, the staged one.
std::optional<std::string> read_working_file(const fs::path& root, const std::string& path, size_t limit);

/// The index's paths, and the untracked ones that are not ignored.
Strings working_paths(const Repository& repository);
/// The index's paths at or below these, which are taken literally.
Strings tracked_paths(const Repository& repository, const Strings& paths);

/// Whether `git add` would convert the line endings of this file.
bool stores_crlf_as_lf(const Repository& repository, const std::string& path);

struct NewContent {
  /// The oid is that of the content to replace, and empty for a new file. Mode::absent deletes the file.
  Entry entry;
  std::string content;
};

/// What has to be staged to turn one tree into the other. Submodules are left out.
std::vector<NewContent> contents_to_reach(const Repository& repository, const Tree& before,
                                          const Tree& after);

/// Replaces the staged content of these files in one step. A file whose index entry no longer matches
/// `expected` is left alone, and its path is returned.
Strings stage(const Repository& repository, const std::vector<NewContent>& files, const Tree& expected);

/// Those of `paths` that git converts on checkout, by a filter, `ident` or an encoding.
std::set<std::string> filtered_paths(const Repository& repository, const Strings& paths);

/// What `git add` would store for a working file. It is left in the repository as a loose object.
std::string cleaned(const Repository& repository, const std::string& path, std::string_view working);
/// What `git checkout` would write for a stored file.
std::string smudged(const Repository& repository, const std::string& path, std::string_view stored);

}  // namespace gatehouse::git
