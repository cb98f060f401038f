#include "engine/text/scan.hpp"
#include "engine/text/text_rule.hpp"

namespace gatehouse::content {
namespace {

constexpr std::string_view our_marker = "<<<<<<<";
constexpr std::string_view their_marker = ">>>>>>>";

bool is_marker(std::string_view line, std::string_view marker) {
  return line.starts_with(marker) && (line.size() == marker.size() || is_space(line[marker.size()]));
}

/// Whether git could have written this after a marker.
bool has_label_of_git(std::string_view line) {
  static const Pattern label(
      R"(\S+|[0-9a-f]{7,64}(?:\.\.\.)? .*|(?:Updated upstream|Stashed changes|parent of |Temporary merge).*)",
      Pattern::Encoding::bytes);
  const std::string_view text = trim(line.substr(our_marker.size()));
  return label.matches_all_of(text) && std::ranges::any_of(text, is_alphanumeric) &&
         !includes(Views{"SEARCH", "REPLACE"}, text);
}

/// Whether the lines from `first` to `last` may show a conflict, as opposed to being one.
bool may_be_quoted(const Text& text, size_t first, size_t last) {
  const Views& lines = text.lines();
  if (!text.is_markdown()) {
    return text.is_in_long_string({lines[first].data(), trim_end(lines[last]).end()});
  }
  const auto is_fence = [](std::string_view line) {
    return includes(Views{"```", "~~~"}, trim(without_bom(line)).substr(0, 3));
  };
  const auto begin = lines.begin() + static_cast<ptrdiff_t>(first);
  return std::count_if(lines.begin(), begin, is_fence) % 2 == 1 &&
         std::none_of(begin, begin + static_cast<ptrdiff_t>(last - first), is_fence);
}

TextFinding conflict_at(const Text& text, size_t first, size_t last) {
  return {.kind = "found",
          .message = first == last ? "a conflict marker is left here"
                                   : concat("a merge conflict is unresolved, up to line ", last + 1),
          .hint =
              "resolve it; if it is meant, add `gatehouse: allow conflict-markers: <reason>` above it, or "
              "`exclude` the file",
          .line = first + 1,
          .level = may_be_quoted(text, first, last) ? Level::warn : Level::error};
}

TextFindings find_conflicts(const Text& text) {
  if (!contains(text.bytes(), our_marker) && !contains(text.bytes(), their_marker)) {
    return {};
  }
  TextFindings faults;
  const Views& lines = text.lines();
  const size_t none = lines.size();
  size_t opening = none;
  bool is_divided = false;
  const auto add_lone = [&](size_t index) {
    if (index != none && has_label_of_git(without_bom(lines[index]))) {
      faults.push_back(conflict_at(text, index, index));
    }
  };
  for (size_t i = 0; i < lines.size(); ++i) {
    if (is_marker(without_bom(lines[i]), our_marker)) {
      add_lone(std::exchange(opening, i));
      is_divided = false;
    } else if (trim_end(lines[i]) == "=======") {
      is_divided = true;
    } else if (is_marker(lines[i], their_marker)) {
      // Prompts for coding models borrow the markers for their edits.
      const bool is_edit_block = opening != none && includes(Views{"REPLACE", "UPDATED"},
                                                             trim(lines[i].substr(their_marker.size())));
      if (opening != none && is_divided && !is_edit_block) {
        faults.push_back(conflict_at(text, opening, i));
      } else if (!is_edit_block) {
        add_lone(opening);
        add_lone(i);
      }
      opening = none;
    }
  }
  add_lone(opening);
  return faults;
}

}  // namespace

TextCheck conflict_markers(const Node& /*settings*/) {
  // This attribute is how a project tells git that a file holds markers of the usual size.
  return {.inspect = find_conflicts, .is_exempt = [](git::Attributes attributes) {
            return !includes(Views{"", "7"}, attributes["conflict-marker-size"]);
          }};
}

}  // namespace gatehouse::content

namespace gatehouse {

Rule conflict_markers_rule() {
  return content::untyped_text_rule("conflict-markers", content::conflict_markers);
}

}  // namespace gatehouse
