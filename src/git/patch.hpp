#pragma once

#include <functional>

#include "git/binary.hpp"
#include "git/diff.hpp"

namespace gatehouse::git {

/// How two versions of a file differ, line by line as `git diff -U0` has it.
struct Patch {
  struct Edit {
    /// How many lines of the new version come before it.
    size_t position = 0;
    size_t added = 0;
    size_t deleted = 0;
  };
  enum class Keep { counts, deletions, everything };

  std::vector<Edit> edits;
  /// The lines that `edits` delete and add, as far as they were asked for.
  std::string deleted_text;
  std::string added_text;
  /// git gave no lines, because of the content or because of an attribute.
  bool is_withheld = false;
  /// Why the start of the new version is no text, if the patch shows that.
  std::string_view binary_reason;
};

struct PatchRequest {
  /// What `git diff-tree` is to compare.
  Strings ends;
  /// If not empty, the files before this one are passed over.
  std::string first_path{};
  /// Find only the renames that keep the content or the name, which is quick.
  bool skips_unlike_renames = false;
  /// Compare even what git takes for binary.
  bool forces_text = false;
  /// First gets all the files, in git's order.
  std::function<void(const std::vector<FilePair>&)> on_list{};
  std::function<Patch::Keep(const FilePair&)> keep{};
  /// Then gets a patch for each, until it returns false.
  std::function<bool(const FilePair&, Patch)> on_patch{};
};

/// The same repository, set up for patches between commits.
Repository for_comparing_commits(const Repository& repository);

void read_patches(const Repository& repository, const PatchRequest& request);

/// In a partial clone, fetches the blobs that differ in one go.
void fetch_differing_blobs(const Repository& repository, const Oid& base, const Oid& head);

}  // namespace gatehouse::git
