#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gatehouse::git {

/// The lines from `begin` up to but not including `end`, counted from 0. An empty span lies before `begin`.
struct LineSpan {
  size_t begin = 0;
  size_t end = 0;

  bool empty() const { return begin == end; }
};

struct Hunk {
  LineSpan before;
  LineSpan after;
};

enum class Whitespace { significant, ignored };

/// The hunks that turn one text into the other, without context.
std::vector<Hunk> diff_lines(std::string_view before, std::string_view after, Whitespace whitespace);
/// The same as a unified diff, from the first "@@" on.
std::string unified_diff(std::string_view before, std::string_view after);
/// A three-way merge; nothing if they conflict.
std::optional<std::string> merge_texts(std::string_view ancestor, std::string_view ours,
                                       std::string_view theirs);

/// The version of libgit2, such as "1.5.1". Throws Blocked if it cannot be loaded.
std::string libgit2_version();

}  // namespace gatehouse::git
