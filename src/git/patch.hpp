#pragma once

#include <functional>

#include "git/binary.hpp"
#include "git/diff.hpp"

namespace gatehouse::git {

/// How two versions of a file differ, line by line, as in `git diff -U0`.
struct Patch {
  struct Edit {
    /// How many lines of the new version come before it.
    size_t position = 0;
    size_t added = 0;
    size_t deleted = 0;
  };
  enum class Keep { counts, deletions, everything };

  std::vector<Edit> edits;
  /// The lines that `edits` delete and add, if `Keep` asked for them.
  std::string deleted_text;
  std::string added_text;
  /// git treated the file as binary and gave no lines, because of the content or because of an attribute.
  bool is_binary_to_git = false;
  /// Why the new version is not text, if the patch shows that.
  std::string_view binary_reason;
};

struct PatchRequest {
  /// The revisions that `git diff-tree` compares.
  Strings ends;
  /// If not empty, the files before this one are skipped.
  std::string first_path{};
  /// Leave out the files that are added, as opposed to renamed.
  bool skips_added = false;
  /// If not empty, only these files are read, which are added.
  Strings paths{};
  /// Find only the renames that keep the content or the name, which is quick.
  bool skips_inexact_renames = false;
  /// Compare even files that git considers binary.
  bool forces_text = false;
  /// Is called first, with all the files in git's order.
  std::function<void(const std::vector<FilePair>&)> on_list{};
  std::function<Patch::Keep(const FilePair&)> keep{};
  /// Is then called for each file, until it returns false.
  std::function<bool(const FilePair&, Patch)> on_patch{};
};

void read_patches(const Repository& repository, const PatchRequest& request);

/// In a partial clone, fetches the blobs that differ in one request.
void fetch_differing_blobs(const Repository& repository, const Oid& base, const Oid& head);

/// Reassembles lines from output that arrives in pieces of any size.
class LineJoiner {
 public:
  /// Calls `visit` for each line that is now complete, with its line break.
  template <typename Visit>
  void take(std::string_view bytes, const Visit& visit) {
    for (size_t end = 0; (end = bytes.find('\n')) != std::string_view::npos;) {
      const std::string_view rest = bytes.substr(0, end + 1);
      visit(start_.empty() ? rest : start_.append(rest));
      start_.clear();
      bytes.remove_prefix(rest.size());
    }
    start_ += bytes;
  }

 private:
  std::string start_;
};

}  // namespace gatehouse::git
