#include "checks/size/line_counts.hpp"

#include <bit>

#include "base/hash.hpp"

namespace gatehouse::size {
namespace {

using LineKind = code::Line::Kind;

/// A block with fewer lines or less code is the same by chance, as closing braces are.
constexpr size_t block_lines = 3;
constexpr size_t min_block_bytes = 30;

HashedLines hash_lines(const std::vector<code::Line>& lines) {
  HashedLines hashed(lines.size());
  std::ranges::transform(lines, hashed.begin(), [](const code::Line& line) {
    return HashedLine{quick_hash(line.text), static_cast<uint32_t>(line.text.size()), line.kind};
  });
  return hashed;
}

/// A line that is not blank, and that is changed or close to a changed line.
struct DiffLine : HashedLine {
  uint32_t number = 0;
  bool is_changed = false;
  /// The same edit deletes and adds it, so only the whitespace around it has changed.
  bool is_reindented = false;
};
using DiffLines = std::vector<DiffLine>;

struct DiffSides {
  DiffLines before;
  DiffLines after;
};

/// Appends the lines from `begin` to `end` that are not blank, and returns them.
std::span<DiffLine> append_lines(DiffLines& side, const HashedLines& lines, size_t begin, size_t end,
                                 bool is_changed) {
  const size_t first = side.size();
  for (size_t i = begin; i < end; ++i) {
    if (lines[i].kind != LineKind::blank) {
      side.push_back({lines[i], static_cast<uint32_t>(i + 1), is_changed});
    }
  }
  return std::span(side).subspan(first);
}

/// Appends a run of unchanged lines to both sides. Only those at its ends can be in a block with an edit.
void append_context(DiffSides& sides, const HashedLines& lines, size_t begin, size_t end) {
  size_t head_end = begin;
  for (size_t wanted = block_lines - 1; wanted > 0 && head_end < end; ++head_end) {
    wanted -= lines[head_end].kind != LineKind::blank ? 1U : 0U;
  }
  size_t tail_begin = end;
  for (size_t wanted = block_lines - 1; wanted > 0 && head_end < tail_begin; --tail_begin) {
    wanted -= lines[tail_begin - 1].kind != LineKind::blank ? 1U : 0U;
  }
  for (DiffLines* side : {&sides.before, &sides.after}) {
    append_lines(*side, lines, begin, head_end, false);
    append_lines(*side, lines, tail_begin, end, false);
  }
}

void mark_reindented(std::span<DiffLine> deleted, std::span<DiffLine> added) {
  if (deleted.empty() || added.empty()) {
    return;
  }
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_map<uint64_t, std::pmr::vector<DiffLine*>> unmatched(deleted.size(), &memory);
  for (DiffLine& line : deleted) {
    unmatched[line.hash].push_back(&line);
  }
  for (DiffLine& line : added) {
    if (const auto same = unmatched.find(line.hash); same != unmatched.end() && !same->second.empty()) {
      line.is_reindented = same->second.back()->is_reindented = true;
      same->second.pop_back();
    }
  }
}

/// `after` is the new version of a source file. If it is empty, lines can only move out of the file.
DiffSides sides_of(const FileDiff& diff, const HashedLines& after) {
  DiffSides sides;
  size_t next_line = 0;
  size_t next_deleted = 0;
  for (const git::Patch::Edit& edit : diff.edits) {
    append_context(sides, after, next_line, std::min(edit.position, after.size()));
    if (after.empty()) {
      // The context is not known, so a gap keeps the edits apart.
      sides.before.emplace_back();
    }
    next_line = std::min(edit.position + edit.added, after.size());
    mark_reindented(append_lines(sides.before, diff.deleted, next_deleted, next_deleted + edit.deleted, true),
                    append_lines(sides.after, after, edit.position, next_line, true));
    next_deleted += edit.deleted;
  }
  append_context(sides, after, next_line, after.size());
  return sides;
}

/// Visits each three lines that have a change among them, and each shorter edit as a whole. The unchanged
/// lines matter, because git breaks up a moved function by matching its braces with those of another.
template <typename Visit>
void for_each_block(const DiffLines& lines, const Visit& visit) {
  const auto is_changed = [&lines](size_t i) { return i < lines.size() && lines[i].is_changed; };
  const auto visit_block = [&](size_t begin, size_t end) {
    uint64_t hash = 0;
    for (size_t i = begin; i < end; ++i) {
      hash = std::rotl(hash, 21) * 31 + lines[i].hash;
    }
    visit(hash, begin, end);
  };
  for (size_t i = 0; i < lines.size(); ++i) {
    if (i + block_lines <= lines.size() && (is_changed(i) || is_changed(i + 1) || is_changed(i + 2))) {
      visit_block(i, i + block_lines);
    }
    if (is_changed(i) && !is_changed(i - 1) && !(is_changed(i + 1) && is_changed(i + 2))) {
      visit_block(i, is_changed(i + 1) ? i + 2 : i + 1);
    }
  }
}

/// Sorts the added lines into comments, moved code and counted code. Each deleted line offsets only one.
void sort_added_lines(std::vector<FileSize>& files, const std::vector<DiffSides>& sides,
                      Deletions& deletions) {
  auto& file_by_block = deletions.file_by_block;
  auto& unused_deletions = deletions.unused;
  for (size_t file = 0; file < files.size(); ++file) {
    for_each_block(sides[file].before,
                   [&](uint64_t hash, size_t, size_t) { file_by_block.try_emplace(hash, file); });
    for (const DiffLine& line : sides[file].before) {
      if (line.is_changed && !line.is_reindented) {
        ++unused_deletions[line.hash];
      }
    }
  }
  for (size_t index = 0; index < files.size(); ++index) {
    FileSize& file = files[index];
    const DiffLines& lines = sides[index].after;
    std::vector<std::optional<size_t>> origins(lines.size());
    for_each_block(lines, [&](uint64_t hash, size_t begin, size_t end) {
      if (const auto found = file_by_block.find(hash); found != file_by_block.end()) {
        std::fill_n(&origins[begin], end - begin, found->second);
      }
    });
    for (size_t begin = 0, end = 0; begin < lines.size(); begin = end) {
      size_t bytes = 0;
      for (; end < lines.size() && origins[end]; ++end) {
        bytes += lines[end].kind == LineKind::code ? lines[end].length : 0;
      }
      end = std::max(end, begin + 1);
      for (size_t i = begin; i < end; ++i) {
        const DiffLine& line = lines[i];
        if (!line.is_changed || line.kind != LineKind::code) {
          file.added_comments += line.is_changed ? 1U : 0U;
        } else if (line.is_reindented) {
          file.moved_lines.push_back(line.number);
        } else if (bytes >= min_block_bytes && unused_deletions[line.hash] > 0) {
          --unused_deletions[line.hash];
          file.moved_lines.push_back(line.number);
          ++file.moved_from[*origins[i]];
        } else {
          file.counted_lines.push_back(line.number);
        }
      }
    }
    file.moved_from.erase(index);
  }
}

}  // namespace

SourceFile::SourceFile(std::string_view content, const code::Language* expected)
    : expected_language(expected),
      language(expected != nullptr ? expected : code::language_of_script(content)),
      binary_reason(git::binary_reason_of(content)) {
  if (binary_reason.empty()) {
    const std::vector<code::Line> lexed = lines_of(content, language);
    generated_header_line = size::generated_header_line(lexed, language != nullptr);
    lines = hash_lines(lexed);
  }
}

FileDiff FileDiff::of(const git::FilePair& pair, git::Patch patch, git::Patch::Keep kept) {
  FileDiff diff{kept, std::move(patch.edits), patch.is_binary_to_git,
                pair.is_deleted() ? git::binary_reason_of(patch.deleted_text) : patch.binary_reason,
                hash_lines(code::lines_of(patch.deleted_text, nullptr))};
  if (kept == git::Patch::Keep::everything) {
    diff.source.emplace(patch.added_text, code::language_of_path(pair.path()));
  }
  return diff;
}

void count_lines(std::vector<FileSize>& files, std::vector<FileDiff> diffs, Deletions& deletions) {
  const HashedLines unknown;
  std::vector<DiffSides> sides(files.size());
  size_t deleted_lines = 0;
  for (size_t i = 0; i < files.size(); ++i) {
    FileSize& file = files[i];
    const FileDiff diff = std::move(diffs[i]);
    if (!file.is_selected || file.category() == Category::binary) {
      continue;
    }
    for (const git::Patch::Edit& edit : diff.edits) {
      file.added += edit.added;
      file.deleted += edit.deleted;
    }
    if (can_hold_code(file.category())) {
      sides[i] =
          sides_of(diff, file.category() == Category::source && diff.source ? diff.source->lines : unknown);
      deleted_lines += file.deleted;
    }
  }
  if (deleted_lines > 0) {
    deletions.file_by_block.reserve(2 * deleted_lines);
    deletions.unused.reserve(deleted_lines);
  }
  sort_added_lines(files, sides, deletions);
}

}  // namespace gatehouse::size
