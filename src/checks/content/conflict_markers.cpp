#include "settings/conflict_markers.hpp"
#include "code/markdown.hpp"
#include "engine/text/text_rule.hpp"

namespace gatehouse {
namespace {

constexpr std::string_view our_marker = "<<<<<<<";
constexpr std::string_view their_marker = ">>>>>>>";

bool is_marker(std::string_view line, std::string_view marker) {
  return line.starts_with(marker) && (line.size() == marker.size() || is_space(line[marker.size()]));
}

/// Whether git could have written the text that follows a marker.
bool has_git_label(std::string_view line) {
  static const BytePattern label(
      R"(\S+|[0-9a-f]{7,64}(?:\.\.\.)? .*|(?:Updated upstream|Stashed changes|parent of |Temporary merge).*)");
  const std::string_view text = trim(line.substr(our_marker.size()));
  return label.matches_all_of(text) && std::ranges::any_of(text, is_alphanumeric) &&
         !includes(Views{"SEARCH", "REPLACE"}, text);
}

/// The first and last line, from 0, of each conflict or leftover marker.
std::vector<std::pair<size_t, size_t>> conflicts_in(const Views& lines) {
  std::vector<std::pair<size_t, size_t>> conflicts;
  const size_t none = lines.size();
  size_t opening = none;
  bool is_divided = false;
  const auto add_leftover = [&](size_t index) {
    if (index != none && has_git_label(lines[index])) {
      conflicts.emplace_back(index, index);
    }
  };
  for (size_t i = 0; i < lines.size(); ++i) {
    if (is_marker(lines[i], our_marker)) {
      add_leftover(std::exchange(opening, i));
      is_divided = false;
    } else if (trim_end(lines[i]) == "=======") {
      is_divided = true;
    } else if (is_marker(lines[i], their_marker)) {
      // Prompts for coding models use the same markers for their edits.
      const bool is_edit_block = opening != none && includes(Views{"REPLACE", "UPDATED"},
                                                             trim(lines[i].substr(their_marker.size())));
      if (opening != none && is_divided && !is_edit_block) {
        conflicts.emplace_back(opening, i);
      } else if (!is_edit_block) {
        add_leftover(opening);
        add_leftover(i);
      }
      opening = none;
    }
  }
  add_leftover(opening);
  return conflicts;
}

TextFindings find_conflicts(const TextFile& file) {
  if (!contains(file.text(), our_marker) && !contains(file.text(), their_marker)) {
    return {};
  }
  const Views& lines = file.lines();
  const auto parsed = markdown::parse_lines(file.is_markdown() ? file.text() : "");
  const auto is_code = [](const markdown::Line& line) { return line.kind == markdown::Line::Kind::code; };
  TextFindings findings;
  for (const auto& [first, last] : conflicts_in(lines)) {
    const bool may_be_example =
        file.is_markdown() ? std::ranges::all_of(std::span(parsed).subspan(first, last - first + 1), is_code)
                           : file.is_in_long_string({lines[first].data(), trim_end(lines[last]).end()});
    findings.push_back({.kind = "found",
                        .message = first == last
                                       ? "a conflict marker is left here"
                                       : concat("a merge conflict is unresolved, up to line ", last + 1),
                        .hint = "resolve it; if it is intended, add `gatehouse: allow conflict-markers: "
                                "<reason>` above it, or `exclude` the file",
                        .line = first + 1,
                        .level = may_be_example ? Level::warn : Level::error});
  }
  return findings;
}

TextCheck conflict_markers_check(const ConflictMarkersSettings& /*settings*/) {
  // A project sets this attribute to tell git that a file contains markers of the usual size.
  return {.find = find_conflicts, .is_exempt = [](git::Attributes attributes) {
            return !includes(Views{"", "7"}, attributes["conflict-marker-size"]);
          }};
}

}  // namespace

Rule conflict_markers_rule() {
  return make_text_rule(conflict_markers_check);
}

}  // namespace gatehouse
