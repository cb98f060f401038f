#pragma once

#include <map>

#include "checks/size/category.hpp"
#include "git/diff.hpp"

namespace gatehouse::size {

struct FileSize {
  git::FilePair pair;
  Classification classification;
  /// Whether the rule's `paths` and `exclude` leave it in. If not, nothing is counted.
  bool is_selected = true;
  /// Lines of any kind, as git counts them.
  size_t added = 0;
  size_t deleted = 0;
  /// The rest is for source only. Lines are numbered from 1.
  size_t added_comments = 0;
  std::vector<uint32_t> counted_lines{};
  std::vector<uint32_t> moved_lines{};
  /// How many of the moved lines came from each other file, by its position in the measurement.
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

  size_t counted() const;
  size_t moved() const;
};

class Differ;

/// Sets git to work while the caller is still finding out what the base and the head are.
class HeadStart {
 public:
  /// `ends` names the same two for `git diff-tree`.
  HeadStart(const git::Repository& repository, const Strings& ends);
  ~HeadStart();

  Differ& differ() const { return *differ_; }

 private:
  std::unique_ptr<Differ> differ_;
};

/// `base` and `head` are commits or trees; `settings` are those of the rule `size`.
Measurement measure(const git::Repository& repository, const git::Oid& base, const git::Oid& head,
                    const SizeSettings& settings, const HeadStart* head_start = nullptr);

}  // namespace gatehouse::size
