#pragma once

// Counts the added lines of a change, and detects moved code. Nothing here runs git.

#include <memory_resource>
#include <unordered_map>

#include "checks/size/measure.hpp"
#include "git/patch.hpp"

namespace gatehouse::size {

/// A line without its text, so that memory does not grow with the bytes of a change.
struct HashedLine {
  /// Both ignore the whitespace around the text.
  uint64_t hash = 0;
  uint32_t length = 0;
  code::Line::Kind kind = code::Line::Kind::blank;
};
using HashedLines = std::vector<HashedLine>;

/// The new version of a source file.
struct SourceFile {
  /// If `expected` is null, the "#!" line may name the language.
  SourceFile(std::string_view content, const code::Language* expected);

  const code::Language* expected_language;
  const code::Language* language;
  /// Why the content is not text after all; empty if it is text.
  std::string_view binary_reason;
  HashedLines lines;
  size_t generated_header_line = 0;
};

/// What is kept of the patch of one file.
struct FileDiff {
  git::Patch::Keep kept = git::Patch::Keep::counts;
  std::vector<git::Patch::Edit> edits{};
  bool is_binary_to_git = false;
  std::string_view binary_reason{};
  HashedLines deleted{};
  /// The patch of a new file contains the whole file. Other files have to be read.
  std::optional<SourceFile> source{};

  static FileDiff of(const git::FilePair& pair, git::Patch patch, git::Patch::Keep kept);
};

/// Code that is deleted from a file of such a category can count as moved.
inline bool can_hold_code(Category category) {
  return category == Category::source || category == Category::test || category == Category::vendored;
}

/// The deleted code that added code may have come from.
struct Deletions {
  /// For the hash of a block, the index of its file.
  std::pmr::unordered_map<uint64_t, size_t> file_by_block;
  /// For the hash of a line, how many copies have not offset an added line yet.
  std::pmr::unordered_map<uint64_t, size_t> unused;

  explicit Deletions(std::pmr::memory_resource* memory) : file_by_block(memory), unused(memory) {}
};

/// Sets the line counts of `files`, which have their final categories. `diffs` is parallel to them. What they
/// delete is added to `deletions` first.
void count_lines(std::vector<FileSize>& files, std::vector<FileDiff> diffs, Deletions& deletions);

}  // namespace gatehouse::size
