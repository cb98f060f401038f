#pragma once

#include "base/text.hpp"
#include "git/history.hpp"

namespace gatehouse {

/// A message's lines, without a byte order mark or line endings.
Views message_lines(std::string_view message);

/// The first paragraph on one line, as `git log --oneline` shows it.
std::string subject_of(std::string_view message);

/// Whether `git rebase --autosquash` would fold a commit with this subject into another.
bool is_fixup(std::string_view subject);

/// Whether `git subtree` made this commit, as a copy of another project. It has no option to sign off. Such a
/// commit has no parent, or follows the copy before it.
bool is_subtree_squash(const Lazy<git::Repository>& repository, const git::Commit& commit);

/// The message of a commit that GitHub made, without its own words: the " (#12)" after the title of a pull
/// request, or the subject of a merge commit. Every line stays where it is.
std::string without_githubs_words(const std::string& message);

/// A "Key: value" line and the indented lines that continue it. Unlike git, which reads only the last
/// paragraph, this finds them anywhere: a squash merge leaves trailers in the middle.
struct Trailer {
  /// In lower case, with hyphens for spaces.
  std::string key;
  std::string value;
  /// Lines, counted from 0; `end` is one past the last.
  size_t begin = 0;
  size_t end = 0;
  /// The key is one word.
  bool is_one_word = true;
  /// Nothing, not even a bullet or an indent, comes before the key.
  bool starts_line = true;
};

std::vector<Trailer> find_trailers(const Views& lines);

}  // namespace gatehouse
