#pragma once

#include <map>

#include "checks/size/category.hpp"
#include "git/diff.hpp"

namespace gatehouse::size {

struct FileSize {
  git::FilePair pair;
  Classification classification;
  /// Whether the rule's `paths` and `exclude` select the file. If not, none of its lines are counted.
  bool is_selected = true;
  /// Lines of any kind, as git counts them.
  size_t added = 0;
  size_t deleted = 0;
  /// The remaining members are set only for source files. Lines are numbered from 1.
  size_t added_comments = 0;
  std::vector<uint32_t> counted_lines{};
  std::vector<uint32_t> moved_lines{};
  /// How many of the moved lines came from each other file, by its index in the measurement.
  std::map<size_t, size_t> moved_from{};

  const std::string& path() const { return pair.path(); }
  Category category() const { return classification.category; }
  size_t counted() const { return counted_lines.size(); }
  size_t source() const { return counted_lines.size() + moved_lines.size(); }
};

struct Measurement {
  git::Oid base;
  git::Oid head;
  /// Every file that differs, in git's order.
  std::vector<FileSize> files;
  /// Of the files that measure_in_batches() does not list: their counted lines, and how many are not
  /// selected.
  size_t unlisted_lines = 0;
  size_t unlisted_excluded = 0;

  size_t counted() const;
};

class DiffReader;

/// Starts git on the diff while the caller is still resolving the base and the head. `revisions` names the
/// two for `git diff-tree`.
std::shared_ptr<DiffReader> start_diff(const git::Repository& repository, const Strings& revisions);

/// `base` and `head` are commits or trees. `started` is what start_diff() returned for them, if it was
/// called.
Measurement measure(const git::Repository& repository, const git::Oid& base, const git::Oid& head,
                    const SizeSettings& settings, std::shared_ptr<DiffReader> started = nullptr);

/// The same totals, in memory that does not grow with the number of `added` files: those that `base` has
/// under no name. Of each batch of them, only the `kept` largest are listed.
Measurement measure_in_batches(const git::Repository& repository, const git::Oid& base, const git::Oid& head,
                               const SizeSettings& settings, const Views& added, size_t kept);

}  // namespace gatehouse::size
