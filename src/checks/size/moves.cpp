#include "checks/size/moves.hpp"

#include <bit>
#include <memory_resource>
#include <unordered_map>

namespace gatehouse::size {
namespace {

/// Fewer lines or less code than this are the same by chance, as closing braces are.
constexpr size_t block_lines = 3;
constexpr size_t least_block_bytes = 30;

constexpr size_t nowhere = std::numeric_limits<size_t>::max();

/// The end of the first few lines from `begin` on that are not blank.
size_t past_context(const Prints& lines, size_t begin, size_t end) {
  for (size_t wanted = block_lines - 1; wanted > 0 && begin < end; ++begin) {
    wanted -= lines[begin].kind != code::Line::Kind::blank ? 1U : 0U;
  }
  return begin;
}

/// The start of the last few such lines before `end`.
size_t before_context(const Prints& lines, size_t begin, size_t end) {
  for (size_t wanted = block_lines - 1; wanted > 0 && begin < end; --end) {
    wanted -= lines[end - 1].kind != code::Line::Kind::blank ? 1U : 0U;
  }
  return end;
}

}  // namespace

/// Visits each three lines with a change among them, and each shorter change as a whole. The unchanged lines
/// matter: git cuts a moved function into pieces by matching its braces with those of another.
template <typename Visit>
void Moves::for_each_block(const Marks& marks, const Visit& visit) {
  const auto is_changed = [&marks](size_t i) { return i < marks.size() && marks[i].is_changed; };
  const auto offer = [&](size_t begin, size_t end) {
    uint64_t hash = 0;
    for (size_t i = begin; i < end; ++i) {
      hash = std::rotl(hash, 21) * 31 + marks[i].print.hash;
    }
    visit(hash, begin, end);
  };
  for (size_t i = 0; i < marks.size(); ++i) {
    if (i + block_lines <= marks.size() && (is_changed(i) || is_changed(i + 1) || is_changed(i + 2))) {
      offer(i, i + block_lines);
    }
    if (is_changed(i) && !is_changed(i - 1) && !(is_changed(i + 1) && is_changed(i + 2))) {
      offer(i, is_changed(i + 1) ? i + 2 : i + 1);
    }
  }
}

/// A line that an edit deletes and adds again has only had its indentation or line ending changed.
void Moves::pair_in_place(std::span<Mark> deleted, std::span<Mark> added) {
  if (deleted.empty() || added.empty()) {
    return;
  }
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_map<uint64_t, std::pmr::vector<Mark*>> waiting(deleted.size(), &memory);
  for (Mark& mark : deleted) {
    waiting[mark.print.hash].push_back(&mark);
  }
  for (Mark& mark : added) {
    if (const auto twins = waiting.find(mark.print.hash); twins != waiting.end() && !twins->second.empty()) {
      mark.is_paired = twins->second.back()->is_paired = true;
      twins->second.pop_back();
    }
  }
}

void Moves::add_file(size_t file, const Reading& reading, const Prints* lines) {
  File& sides = files_.emplace_back(File{file, {}, {}});
  const auto mark = [](Marks& marks, const Prints& prints, size_t begin, size_t end, bool is_changed) {
    const size_t first = marks.size();
    for (size_t i = begin; i < end; ++i) {
      if (prints[i].kind != code::Line::Kind::blank) {
        marks.push_back({prints[i], static_cast<uint32_t>(i + 1), is_changed});
      }
    }
    return std::span(marks).subspan(first);
  };
  const Prints none;
  const Prints& after = lines != nullptr ? *lines : none;
  size_t next_line = 0;
  size_t next_deleted = 0;
  // Only the unchanged lines next to an edit can be in a block with it.
  const auto keep_until = [&](size_t end) {
    end = std::min(end, after.size());
    const size_t near_end = past_context(after, next_line, end);
    const size_t far_begin = before_context(after, near_end, end);
    for (const auto& [from, to] : {std::pair(next_line, near_end), std::pair(far_begin, end)}) {
      const auto kept = mark(sides.after, after, from, to, false);
      sides.before.insert(sides.before.end(), kept.begin(), kept.end());
    }
  };
  for (const git::Patch::Edit& edit : reading.edits) {
    keep_until(edit.position);
    if (lines == nullptr) {
      sides.before.emplace_back();
    }
    next_line = std::min(edit.position + edit.added, after.size());
    pair_in_place(mark(sides.before, reading.deleted, next_deleted, next_deleted + edit.deleted, true),
                  mark(sides.after, after, edit.position, next_line, true));
    next_deleted += edit.deleted;
  }
  keep_until(after.size());
  deleted_lines_ += next_deleted;
}

std::vector<Moves::Move> Moves::find() && {
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_map<uint64_t, size_t> origins(2 * deleted_lines_, &memory);
  std::pmr::unordered_map<uint64_t, size_t> unpaired(deleted_lines_, &memory);
  for (const File& file : files_) {
    for_each_block(file.before, [&](uint64_t hash, size_t, size_t) { origins.try_emplace(hash, file.id); });
    for (const Mark& mark : file.before) {
      if (mark.is_changed && !mark.is_paired) {
        ++unpaired[mark.print.hash];
      }
    }
  }

  std::vector<Move> moves;
  for (const File& file : files_) {
    const Marks& marks = file.after;
    std::vector<size_t> origin(marks.size(), nowhere);
    for_each_block(marks, [&](uint64_t hash, size_t begin, size_t end) {
      if (const auto found = origins.find(hash); found != origins.end()) {
        std::fill_n(&origin[begin], end - begin, found->second);
      }
    });
    for (size_t begin = 0, end = 0; begin < marks.size(); begin = end) {
      size_t bytes = 0;
      for (; end < marks.size() && origin[end] != nowhere; ++end) {
        bytes += marks[end].print.kind == code::Line::Kind::code ? marks[end].print.length : 0;
      }
      end = std::max(end, begin + 1);
      for (size_t i = begin; i < end; ++i) {
        const Mark& mark = marks[i];
        if (!mark.is_changed || mark.print.kind != code::Line::Kind::code) {
          continue;
        }
        if (mark.is_paired) {
          moves.push_back({file.id, mark.line, file.id});
        } else if (bytes >= least_block_bytes && unpaired[mark.print.hash] > 0) {
          --unpaired[mark.print.hash];
          moves.push_back({file.id, mark.line, origin[i]});
        }
      }
    }
  }
  return moves;
}

}  // namespace gatehouse::size
