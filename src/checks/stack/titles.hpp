#pragma once

#include "checks/stack/survey.hpp"

namespace gatehouse::stack {

/// The "[2/3]" of a title.
struct Marker {
  uint32_t position = 0;
  /// 0 where it is left open, as in "[2/N]".
  uint32_t total = 0;
  /// Where it stands in the title.
  size_t offset = 0;
  size_t length = 0;
};

std::optional<Marker> marker_in(std::string_view title);

/// Its pull request's title, or else the subject of a commit that has a marker; empty if there is neither.
std::string title_of(Survey& survey, const Slice& slice);

/// Whether the titles number the slices in their true order, with one total.
void check_titles(Survey& survey, Stack& stack, Level level);

}  // namespace gatehouse::stack
