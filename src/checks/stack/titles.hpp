#pragma once

#include "checks/stack/context.hpp"

namespace gatehouse::stack {

/// The "[2/3]" in a title.
struct Marker {
  uint32_t position = 0;
  /// 0 if the total is left open, as in "[2/N]".
  uint32_t total = 0;
  /// Where the marker is in the title.
  size_t offset = 0;
  size_t length = 0;
};

std::optional<Marker> marker_in(std::string_view title);

/// The position that each slice's marker should have, given the markers that they have, bottom first. Rising
/// positions are accepted, even with gaps. Otherwise the slices are numbered from the lowest position.
std::vector<uint32_t> expected_positions(const std::vector<std::optional<Marker>>& markers);

/// The title of its pull request, or else the subject of a commit with a marker; empty if it has neither.
std::string title_of(StackContext& context, const Slice& slice);

/// Checks that the titles number the slices in their actual order, and agree on the total.
void check_titles(StackContext& context, Stack& stack);

}  // namespace gatehouse::stack
