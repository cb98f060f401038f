#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "git/text_diff.hpp"

namespace gatehouse::format {

/// One thing that a formatter changes: these lines become that text.
struct Edit {
  git::LineSpan lines;
  std::string replacement;
};

/// The edits that turn `text` into `formatted`, in order and each as small as possible.
std::vector<Edit> edits_between(std::string_view text, std::string_view formatted);
std::string apply_edits(std::string_view text, std::span<const Edit> edits);

/// An earlier version of a file, and the places where it was misformatted.
class OldVersion {
 public:
  /// With no `formatted`, the formatter could not read it, and all its lines count as misformatted.
  OldVersion(std::string_view old_text, const std::optional<std::string>& formatted,
             std::string_view new_text);

  /// Whether a line of the new text is in this version too.
  bool has_line(size_t line) const { return origins_.at(line).has_value(); }
  /// Whether this version was misformatted at the same place. If not, the change caused the edit, even on
  /// lines that it left alone: a longer name shifts the comments that are aligned with it.
  bool was_misformatted_at(const git::LineSpan& lines) const;

 private:
  /// For each line of the new text, its number in this version.
  std::vector<std::optional<size_t>> origins_;
  /// Even places are the gaps between this version's lines, odd places the lines.
  std::vector<bool> misformatted_;
};

/// The edits that count against a change.
std::vector<Edit> new_edits(std::span<const Edit> edits, std::span<const OldVersion> old_versions);

/// The edits within `distance` lines of a chosen one.
std::vector<Edit> edits_near(std::span<const Edit> edits, std::span<const Edit> chosen, size_t distance);

}  // namespace gatehouse::format
