#include "checks/format/edits.hpp"

#include "base/text.hpp"

namespace gatehouse::format {
namespace {

size_t visible_length(std::string_view line) {
  return static_cast<size_t>(std::ranges::count_if(line, [](char c) { return !is_space(c); }));
}

/// Walks a text and its formatted version side by side.
class Aligner {
 public:
  Aligner(std::string_view text, std::string_view formatted)
      : left_(lines_with_endings(text)), right_(lines_with_endings(formatted)) {}

  /// Up to here, the lines differ at most in white space.
  void pair_lines_until(size_t left_end) {
    while (left_at_ < left_end) {
      take(left_at_ + 1, right_at_ + 1);
    }
  }

  /// Ends an edit wherever both sides reach the end of a line after the same number of visible characters.
  void align_until(size_t left_end, size_t right_end) {
    while (left_at_ < left_end || right_at_ < right_end) {
      const bool left_blank = left_at_ < left_end && visible_length(left_[left_at_]) == 0;
      const bool right_blank = right_at_ < right_end && visible_length(right_[right_at_]) == 0;
      size_t left = left_at_ + (left_blank ? 1 : 0);
      size_t right = right_at_ + (right_blank ? 1 : 0);
      size_t left_length = 0;
      size_t right_length = 0;
      while (!left_blank && !right_blank && (left < left_end || right < right_end) &&
             (left_length != right_length || left_length == 0)) {
        if (right == right_end || (left < left_end && left_length <= right_length)) {
          left_length += visible_length(left_[left++]);
        } else {
          right_length += visible_length(right_[right++]);
        }
      }
      take(left, right);
    }
  }

  std::vector<Edit> finish() {
    pair_lines_until(left_.size());
    return std::move(edits_);
  }

 private:
  void take(size_t left_end, size_t right_end) {
    const auto before = std::span(left_).subspan(left_at_, left_end - left_at_);
    const auto after = std::span(right_).subspan(right_at_, right_end - right_at_);
    if (!std::ranges::equal(before, after)) {
      edits_.push_back({{left_at_, left_end}, join(after, "")});
    }
    left_at_ = left_end;
    right_at_ = right_end;
  }

  Views left_;
  Views right_;
  size_t left_at_ = 0;
  size_t right_at_ = 0;
  std::vector<Edit> edits_;
};

}  // namespace

std::vector<Edit> edits_between(std::string_view text, std::string_view formatted) {
  Aligner aligner(text, formatted);
  const auto hunks = git::diff_lines(text, formatted, git::Whitespace::ignored);
  for (const git::Hunk& hunk : hunks) {
    aligner.pair_lines_until(hunk.before.begin);
    aligner.align_until(hunk.before.end, hunk.after.end);
  }
  return aligner.finish();
}

std::string apply_edits(std::string_view text, std::span<const Edit> edits) {
  const Views lines = lines_with_endings(text);
  std::string result;
  size_t next = 0;
  for (const Edit& edit : edits) {
    result += join(std::span(lines).subspan(next, edit.lines.begin - next), "");
    result += edit.replacement;
    next = edit.lines.end;
  }
  return result + join(std::span(lines).subspan(next), "");
}

OldVersion::OldVersion(std::string_view old_text, const std::optional<std::string>& formatted,
                       std::string_view new_text)
    : misformatted_(2 * lines_with_endings(old_text).size() + 1, !formatted) {
  size_t old_line = 0;
  const auto copy_until = [&](size_t new_line) {
    while (origins_.size() < new_line) {
      origins_.emplace_back(old_line++);
    }
  };
  for (const git::Hunk& hunk : git::diff_lines(old_text, new_text, git::Whitespace::significant)) {
    copy_until(hunk.after.begin);
    origins_.resize(hunk.after.end);
    old_line = hunk.before.end;
  }
  copy_until(lines_with_endings(new_text).size());

  for (const Edit& edit : formatted ? edits_between(old_text, *formatted) : std::vector<Edit>{}) {
    for (size_t place = 2 * edit.lines.begin; place <= 2 * edit.lines.end; ++place) {
      misformatted_[place] = true;
    }
  }
}

bool OldVersion::was_misformatted_at(const git::LineSpan& lines) const {
  // The neighbours count too: among equal lines, such as blank ones, two diffs may pick different ones.
  for (size_t line = lines.begin > 0 ? lines.begin - 1 : 0; line <= lines.end && line < origins_.size();
       ++line) {
    if (!origins_[line]) {
      continue;
    }
    const size_t place = 2 * *origins_[line] + 1;
    if ((line >= lines.begin && misformatted_[place - 1]) || (line < lines.end && misformatted_[place + 1])) {
      return true;
    }
  }
  return false;
}

std::vector<Edit> new_edits(std::span<const Edit> edits, std::span<const OldVersion> old_versions) {
  const auto is_new = [old_versions](const Edit& edit) {
    for (size_t line = edit.lines.begin; line < edit.lines.end; ++line) {
      if (std::ranges::none_of(old_versions, [line](const OldVersion& old) { return old.has_line(line); })) {
        return true;
      }
    }
    return std::ranges::none_of(
        old_versions, [&edit](const OldVersion& old) { return old.was_misformatted_at(edit.lines); });
  };
  return filtered<std::vector<Edit>>(edits, is_new);
}

std::vector<Edit> edits_near(std::span<const Edit> edits, std::span<const Edit> chosen, size_t distance) {
  std::vector<Edit> near;
  auto next = chosen.begin();
  for (const Edit& edit : edits) {
    while (next != chosen.end() && next->lines.end + distance < edit.lines.begin) {
      ++next;
    }
    if (next != chosen.end() && next->lines.begin <= edit.lines.end + distance) {
      near.push_back(edit);
    }
  }
  return near;
}

}  // namespace gatehouse::format
