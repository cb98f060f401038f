#include "checks/stack/titles.hpp"

#include <numeric>

#include "checks/stack/checks.hpp"

namespace gatehouse::stack {
namespace {

/// The last commit with a marker. An earlier one may be an old version of a lower slice's commit.
const git::Graph::Commit* titled_commit(StackContext& context, const Slice& slice) {
  const auto found =
      std::find_if(slice.commits.rbegin(), slice.commits.rend(), [&context](const git::Oid& commit) {
        return marker_in(context.graph().find(commit)->subject).has_value();
      });
  return found != slice.commits.rend() ? context.graph().find(*found) : nullptr;
}

struct TitleCheck : SliceInStack {
  const std::vector<uint32_t>& positions;
  uint32_t total;
  Level level = context.settings.titles;

  std::string marker_for(uint32_t number) const {
    return concat('[', number, '/', total > 0 ? concat(total) : "N", ']');
  }

  void check_marker() const {
    const bool has_pull_title = slice.pull != nullptr && slice.pull->title;
    const std::string expected = marker_for(positions[position]);
    const std::string title = title_of(context, slice);
    const auto report = [&](std::string_view kind, const std::string& message, const std::string& new_title) {
      const std::string hint =
          has_pull_title
              ? run_hint("gh pr edit ", slice.pull->number, " --title ", shell_quote(new_title))
              : concat("reword it with `git switch ", shell_quote(slice.branch), " && git rebase -i ",
                       titled_commit(context, slice)->oid.abbreviated(), "^`",
                       &slice != &stack.slices.back()
                           ? "; `stack-check` then shows how to restack the branches above it"
                           : "");
      // A commit subject only suggests the title of the pull request, so it gets at most a warning.
      slice.report(kind, message, hint, has_pull_title ? level : std::min(level, Level::warn))
          .is_fixed_on_github = true;
    };
    const std::optional<Marker> marker = marker_in(title);
    if (!marker && has_pull_title && stack.slices.size() > 1) {
      report("title-missing", concat("lacks ", expected, " in its title"), concat(expected, ' ', title));
    } else if (marker && (marker->position != positions[position] || marker->total != total)) {
      report(marker->position != positions[position] ? "title-order" : "title-total",
             concat("is titled ", title.substr(marker->offset, marker->length), " but should be ", expected),
             std::string(title).replace(marker->offset, marker->length, expected));
    }
  }

  void check_gap_below() const {
    const uint32_t previous = positions[position] - 1;
    if (previous == (position > 0 ? positions[position - 1] : 0)) {
      return;
    }
    const std::string marker = marker_for(previous);
    // If nothing below is open, the missing slice may have landed. A squash or a merge keeps its title.
    const bool may_have_landed = parent == nullptr;
    if (!may_have_landed || !has_message_with(context.repository, stack.trunk.tip, {}, marker)) {
      slice.report("gap",
                   concat("follows ", marker, ", which is not in the stack",
                          may_have_landed ? " and was not found in " + stack.trunk.branch : ""),
                   concat("find it with `gh pr list --state all --search ", shell_quote(marker + " in:title"),
                          "`, or renumber the titles"),
                   may_have_landed || slice.pull == nullptr ? std::min(level, Level::warn) : level);
    }
  }
};

}  // namespace

std::optional<Marker> marker_in(std::string_view title) {
  // Most titles have no slash, and then the pattern need not be compiled.
  if (!contains(title, "/")) {
    return std::nullopt;
  }
  static const BytePattern marker(R"((\[ *([1-9]\d{0,2}) */ *([1-9]\d{0,2}|[nN]) *\]))");
  const auto groups = marker.groups(title);
  if (!groups) {
    return std::nullopt;
  }
  return Marker{*parse_number((*groups)[1]), parse_number((*groups)[2]).value_or(0),
                offset_in(title, groups->front()), groups->front().size()};
}

std::vector<uint32_t> expected_positions(const std::vector<std::optional<Marker>>& markers) {
  std::vector<uint32_t> positions;
  std::optional<uint32_t> lowest;
  uint32_t unmarked_bottom = 0;
  bool is_rising = true;
  for (const std::optional<Marker>& marker : markers) {
    const uint32_t next = positions.empty() ? 1 : positions.back() + 1;
    const uint32_t position = positions.emplace_back(marker ? marker->position : next);
    if (marker) {
      is_rising = is_rising && position >= next &&
                  (position == next || marker->total == 0 || position <= marker->total);
      lowest = std::min(lowest.value_or(position), position);
    }
    unmarked_bottom += lowest ? 0U : 1U;
  }
  std::iota(positions.begin(), is_rising ? positions.begin() + unmarked_bottom : positions.end(),
            lowest > unmarked_bottom ? *lowest - unmarked_bottom : 1);
  return positions;
}

std::string title_of(StackContext& context, const Slice& slice) {
  if (slice.pull != nullptr && slice.pull->title) {
    return *slice.pull->title;
  }
  const git::Graph::Commit* commit = titled_commit(context, slice);
  return commit != nullptr ? commit->subject : "";
}

void check_titles(StackContext& context, Stack& stack) {
  if (context.settings.titles == Level::off) {
    return;
  }
  auto markers = transformed<std::vector<std::optional<Marker>>>(
      stack.slices, [&context](const Slice& slice) { return marker_in(title_of(context, slice)); });
  const std::vector<uint32_t> positions = expected_positions(markers);
  // The right total is the one that most open slices give, of those that are large enough.
  std::map<uint32_t, size_t> votes;
  for (size_t i = 0; i < markers.size(); ++i) {
    if (const auto& marker = markers[i];
        marker && stack.slices[i].is_open() && (marker->total == 0 || marker->total >= positions.back())) {
      ++votes[marker->total];
    }
  }
  const uint32_t total =
      votes.empty()
          ? positions.back()
          : std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
  for (size_t i = 0; i < stack.slices.size(); ++i) {
    if (const TitleCheck check{{context, stack, i}, positions, total}; check.slice.is_open()) {
      check.check_marker();
      check.check_gap_below();
    }
  }
  if (Slice& top = stack.slices.back(); top.is_open() && total > positions.back()) {
    top.report("incomplete", concat("is the top of the stack, but the titles count ", total, " slices"),
               concat("add the other slices, or change the total to ", positions.back()),
               std::min(context.settings.titles, Level::warn));
  }
}

}  // namespace gatehouse::stack
